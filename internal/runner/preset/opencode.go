package preset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/planboard-dev/planboard/wire"
)

var opencode = Preset{
	Name: "opencode", Program: "opencode",
	Passed: append([]string{
		"OPENCODE_*", "ANTHROPIC_*", "OPENAI_*", "OPENROUTER_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY",
		"XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME",
	}, network...),
	Command: func(l Launch) (args, env []string, err error) {
		server := fmt.Sprintf(`{"type":"remote","url":%s,"oauth":false,"headers":{"Authorization":"Bearer {env:%s}"}}`, quote(l.MCP), tokenVariable)
		// Without the second, a tool that is refused ends its session.
		settings, err := l.opencodeSettings(map[string]string{"mcp.planboard": server, "experimental.continue_loop_on_deny": "true"})
		if err != nil {
			return nil, nil, err
		}
		// These are added to the rules in the operator's files.
		rules := fmt.Sprintf(`{"planboard_*":"allow","bash":{"planboard *":"allow"},%s}`, l.opencodeFolders())
		if rules = cmp.Or(l.variable("OPENCODE_PERMISSION"), rules); l.ReadOnly {
			rules = `{"planboard_*":"allow","edit":"deny","bash":{"*":"deny","git log*":"allow","git show*":"allow","git status*":"allow"}}`
		}
		env = []string{settings, "OPENCODE_PERMISSION=" + rules}
		// With no title it would ask a model for one, and not report what that used.
		return slices.Concat([]string{"opencode", "run", "--format", "json", "--title", "planboard"}, l.resume("--session"), l.Args), env, nil
	},
	read: readOpencode,
}

// opencodeFolders returns the rule that lets it into the run's own folders.
func (l Launch) opencodeFolders() string {
	return fmt.Sprintf(`"external_directory":{%s:"allow",%s:"allow"}`, quote(filepath.Join(l.Artifacts, "*")), quote(filepath.Join(l.Inbox, "*")))
}

func readOpencode(t *Transcript, line []byte) error {
	var event struct {
		Type, SessionID string
		Part            struct {
			Text, Tool, CallID string
			State              struct {
				Input         json.RawMessage
				Output, Error string
			}
			Cost   float64
			Tokens struct {
				Input, Output, Reasoning int64
				Cache                    struct{ Read, Write int64 }
			}
		}
		Error struct {
			Name string
			Data struct {
				Message    string
				StatusCode int
			}
		}
	}
	if err := json.Unmarshal(line, &event); err != nil {
		return err
	}
	if event.Type != "error" {
		t.begin(event.SessionID)
	}
	switch part := event.Part; event.Type {
	case "step_start": // it tells of a tool only once that has ended, so any step may be running one
		t.unsettled, t.tools = true, 1
	case "reasoning":
		t.message(wire.StepThought, part.Text)
	case "text":
		t.message(wire.StepMessage, part.Text)
		t.say("", part.Text)
	case "tool_use":
		if part.Tool == "task" { // it prints nothing of a subagent's steps
			t.usage.Incomplete = true
		}
		t.startTool(part.CallID, part.Tool, part.State.Input)
		t.endTool(part.CallID, part.State.Output+part.State.Error, part.State.Error != "")
		t.call(part.Tool, part.State.Input)
		t.say("", part.State.Output)
		t.say("error: ", part.State.Error)
	case "step_finish":
		used := part.Tokens
		t.count(used.Input+used.Cache.Read+used.Cache.Write, used.Cache.Read, used.Output+used.Reasoning)
		t.charge(part.Cost)
		t.unsettled, t.tools = false, 0
	case "error":
		problem := event.Error
		t.fail(cmp.Or(problem.Data.Message, problem.Name), problem.Name == "ProviderAuthError" || isRefusal(problem.Data.StatusCode))
		if problem.Name == "UnknownError" && t.session.id == "" { // all that it says when it has no model
			t.failure.Refused, t.failure.Advice = true, opencodeHasNoModel
		}
	}
	return nil
}
