package preset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

var opencode = Preset{
	Name: "opencode", Program: "opencode",
	Passed: append([]string{
		"OPENCODE_*", "ANTHROPIC_*", "OPENAI_*", "OPENROUTER_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY",
	}, network...),
	Command: func(l Launch) (args, env []string, err error) {
		const settings = "OPENCODE_CONFIG_CONTENT"
		server := fmt.Sprintf(`{"type":"remote","url":%s,"oauth":false,"headers":{"Authorization":"Bearer {env:%s}"}}`, quote(l.MCP), tokenVariable)
		config, err := withMember(json.RawMessage(l.variable(settings)), json.RawMessage(server), "mcp", "planboard")
		if err != nil {
			return nil, nil, fmt.Errorf("%s must be a plain JSON object, so that the board's server can be added to it: %w", settings, err)
		}
		// These are added to the rules in the operator's files.
		rules := fmt.Sprintf(`{"planboard_*":"allow","bash":{"planboard *":"allow"},%s}`, l.opencodeFolders())
		if rules = cmp.Or(l.variable("OPENCODE_PERMISSION"), rules); l.ReadOnly {
			rules = `{"planboard_*":"allow","edit":"deny","bash":{"*":"deny","git log*":"allow","git show*":"allow","git status*":"allow"}}`
		}
		env = []string{settings + "=" + string(config), "OPENCODE_PERMISSION=" + rules}
		return slices.Concat([]string{"opencode", "run", "--format", "json"}, l.resume("--session"), l.Args), env, nil
	},
	read: readOpencode,
}

// opencodeFolders returns the rule that lets it into the run's own folders.
func (l Launch) opencodeFolders() string {
	return fmt.Sprintf(`"external_directory":{%s:"allow",%s:"allow"}`, quote(filepath.Join(l.Artifacts, "*")), quote(filepath.Join(l.Inbox, "*")))
}

// withMember returns a JSON object, which may be absent, with a value set at a path in it.
func withMember(object, value json.RawMessage, path ...string) (_ json.RawMessage, err error) {
	if len(path) == 0 {
		return value, nil
	}
	members := map[string]json.RawMessage{}
	if text := strings.TrimSpace(string(object)); text != "" && text != "null" {
		if err := json.Unmarshal(object, &members); err != nil {
			return nil, err
		}
	}
	if members[path[0]], err = withMember(members[path[0]], value, path[1:]...); err != nil {
		return nil, err
	}
	return json.Marshal(members)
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
	case "reasoning":
		t.message(wire.StepThought, part.Text)
	case "text":
		t.message(wire.StepMessage, part.Text)
		t.say("", part.Text)
	case "tool_use":
		t.startTool(part.CallID, part.Tool, part.State.Input)
		t.endTool(part.CallID, part.State.Output+part.State.Error, part.State.Error != "")
		t.call(part.Tool, part.State.Input)
		t.say("", part.State.Output)
		t.say("error: ", part.State.Error)
	case "step_finish":
		t.count(part.Tokens.Input+part.Tokens.Cache.Read+part.Tokens.Cache.Write, part.Tokens.Output+part.Tokens.Reasoning)
		t.charge(part.Cost)
	case "error":
		problem := event.Error
		t.fail(cmp.Or(problem.Data.Message, problem.Name), problem.Name == "ProviderAuthError" || isRefusal(problem.Data.StatusCode))
	}
	return nil
}
