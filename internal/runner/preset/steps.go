package preset

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/steps"
	"github.com/planboard-dev/planboard/wire"
)

// toolKinds has the tools of Claude Code and OpenCode, in lower case.
var toolKinds = map[string]string{
	"bash": "execute", "read": "read", "edit": "edit", "write": "edit", "notebookedit": "edit", "apply_patch": "edit",
	"glob": "search", "grep": "search", "webfetch": "fetch", "websearch": "fetch", "task": "think", "agent": "think", "todowrite": "think",
}

// toolInput has the arguments that say most, as either program names them.
type toolInput struct {
	Command, Pattern, URL, Content string

	FilePath, OldString, NewString string
	Path                           string `json:"file_path"`
	Old                            string `json:"old_string"`
	New                            string `json:"new_string"`

	Todos []struct {
		Content string
		Status  wire.StepStatus
	}
}

// readInput leaves empty what has another shape.
func readInput(input json.RawMessage) (known toolInput) {
	_ = json.Unmarshal(input, &known)
	return known
}

func (in toolInput) subject() string {
	return cmp.Or(in.Command, in.Path, in.FilePath, in.Pattern, in.URL)
}

// message records one whole message or thought.
func (t *Transcript) message(kind wire.StepKind, text string) {
	if text != "" {
		t.steps.Say(kind, text)
		t.steps.EndMessage()
	}
}

func (t *Transcript) startTool(id, name string, input json.RawMessage) {
	known := readInput(input)
	call := wire.StepChange{Title: strings.TrimSpace(name + " " + known.subject()), Status: wire.StepInProgress}
	call.Tool = cmp.Or(toolKinds[strings.ToLower(name)], "other")
	edit := wire.StepEdit{Path: cmp.Or(known.Path, known.FilePath), Old: cmp.Or(known.Old, known.OldString), New: cmp.Or(known.New, known.NewString, known.Content)}
	if call.Tool == "edit" && edit.Path != "" {
		call.Edits = []wire.StepEdit{edit}
	} else {
		call.Command = steps.Command(call.Tool, input)
	}
	t.steps.StartTool(id, call)

	var todos []wire.Todo
	for _, todo := range known.Todos {
		todos = append(todos, wire.Todo{Text: todo.Content, Status: todo.Status})
	}
	t.steps.Plan(todos)
}

func (t *Transcript) endTool(id, result string, failed bool) {
	t.steps.UpdateTool(id, wire.StepChange{Text: result, Status: finalStatus(failed)})
}

func finalStatus(failed bool) wire.StepStatus {
	if failed {
		return wire.StepFailed
	}
	return wire.StepCompleted
}
