package preset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/steps"
	"github.com/planboard-dev/planboard/wire"
)

var codex = Preset{
	Name: "codex", Program: "codex",
	Passed: append([]string{"OPENAI_*", "CODEX_API_KEY", "CODEX_HOME"}, network...),
	Command: func(l Launch) (args, env []string, _ error) {
		sandbox, writable := "workspace-write", append([]string{l.Artifacts}, l.GitDirs...)
		if l.ReadOnly {
			sandbox, writable = "read-only", nil
		}
		args = []string{
			"codex", "exec", "--json", "--skip-git-repo-check", "--sandbox", sandbox,
			// The board's tools are approved beforehand, since nobody is there to ask.
			"-c", fmt.Sprintf(`mcp_servers.planboard={url=%s,bearer_token_env_var=%q,default_tools_approval_mode="approve",required=true}`, quote(l.MCP), tokenVariable),
			// The planboard command needs the network, and a variable with TOKEN in its name.
			"-c", "sandbox_workspace_write.network_access=true", "-c", "shell_environment_policy.ignore_default_excludes=true",
			// A login shell would set PATH afresh, and lose that command.
			"-c", "allow_login_shell=false",
		}
		if l.ReadOnly {
			args = append(args, "-c", `approval_policy="never"`) // a write is refused, not put to a person
		}
		for _, dir := range writable {
			args = append(args, "--add-dir", dir)
		}
		return slices.Concat(args, l.Args, l.resume("resume"), []string{"-"}), l.codexKey(), nil
	},
	read: readCodex,
}

// codexKey hands it OPENAI_API_KEY under the only name that it reads. That would win over a sign-in, so one comes first.
func (l Launch) codexKey() (env []string) {
	home := cmp.Or(l.variable("CODEX_HOME"), filepath.Join(l.home(), ".codex"))
	signedIn := operatorsFile(home, "auth.json") != "" || codexKeyring.MatchString(operatorsFile(home, "config.toml"))
	if key := l.variable("OPENAI_API_KEY"); key != "" && l.variable("CODEX_API_KEY") == "" && !signedIn {
		return []string{"CODEX_API_KEY=" + key}
	}
	return nil
}

// codexKeyring matches the setting with which it may keep a sign-in outside its folder.
var codexKeyring = regexp.MustCompile(`(?m)^\s*cli_auth_credentials_store\s*=\s*.(keyring|auto)`)

// codexRefusal matches how Codex itself starts such an error. Its events have no code for one.
var codexRefusal = regexp.MustCompile(`^((unexpected status|exceeded retry limit, last status:) (401|402|403|404|429|503|529)\b|Quota exceeded|` +
	`You.ve hit your usage limit|You hit your spend cap|Your workspace is out of credits|` +
	`Your access token could not be refreshed|Missing environment variable)`)

type codexItem struct {
	ID, Type, Status, Text, Message, Command, Tool, Query string

	Output    string `json:"aggregated_output"`
	Error     struct{ Message string }
	Result    struct{ Content []struct{ Text string } }
	Arguments json.RawMessage
	Changes   []struct{ Kind, Path string }
	Items     []struct {
		Text      string
		Completed bool
	}
}

func (item codexItem) record(t *Transcript, over bool) {
	call := wire.StepChange{Status: wire.StepInProgress, Text: item.Output + item.Error.Message}
	switch item.Type {
	case "agent_message", "reasoning":
		if over && item.Type == "reasoning" {
			t.message(wire.StepThought, item.Text)
		} else if over {
			t.message(wire.StepMessage, item.Text)
		}
		return
	case "todo_list":
		t.steps.Plan(item.todos())
		return
	case "command_execution":
		call.Tool, call.Title, call.Command = "execute", item.Command, item.Command
	case "web_search":
		call.Tool, call.Title = "fetch", "Search for "+item.Query
	case "file_change": // its events name the files, and do not have the changes
		var changes []string
		for _, change := range item.Changes {
			changes = append(changes, change.Kind+" "+change.Path)
		}
		call.Tool, call.Title = "edit", strings.Join(changes, ", ")
	case "mcp_tool_call":
		call.Tool, call.Title, call.Command = "other", item.Tool, steps.Command("other", item.Arguments)
		for _, part := range item.Result.Content {
			call.Text += part.Text
		}
	default:
		return
	}
	if over {
		call.Status = finalStatus(item.Status == "failed" || item.Status == "declined")
		t.tools = max(t.tools-1, 0)
	} else {
		t.tools++
	}
	t.steps.StartTool(item.ID, call)
}

func (item codexItem) todos() (todos []wire.Todo) {
	for _, entry := range item.Items {
		todo := wire.Todo{Text: entry.Text, Status: wire.StepPending}
		if entry.Completed {
			todo.Status = wire.StepCompleted
		}
		todos = append(todos, todo)
	}
	return todos
}

func readCodex(t *Transcript, line []byte) error {
	var event struct {
		Type, Message string
		Error         struct{ Message string }
		Thread        string `json:"thread_id"`
		Item          codexItem
		Usage         struct {
			Input  int64 `json:"input_tokens"` // with those that were cached
			Cached int64 `json:"cached_input_tokens"`
			Output int64 `json:"output_tokens"`
		}
	}
	if err := json.Unmarshal(line, &event); err != nil {
		return err
	}
	if strings.HasPrefix(event.Type, "item.") {
		event.Item.record(t, event.Type == "item.completed")
	}
	switch item := event.Item; event.Type {
	case "thread.started":
		t.begin(event.Thread)
	case "turn.started":
		t.unsettled = true
	case "item.started":
		t.say("> shell ", item.Command)
	case "item.completed":
		t.say("", item.Text+item.Output)
		t.say("warning: ", item.Message)
		t.say("> search ", item.Query)
		if item.Tool != "" {
			t.call(item.Tool, item.Arguments)
			t.say("error: ", item.Error.Message)
		}
		for _, change := range item.Changes {
			t.say("> ", change.Kind+" "+change.Path)
		}
	case "turn.completed":
		t.settle(wire.Usage{InputTokens: event.Usage.Input, CachedTokens: event.Usage.Cached, OutputTokens: event.Usage.Output})
	case "error":
		t.say("warning: ", event.Message)
	case "turn.failed":
		t.fail(event.Error.Message, codexRefusal.MatchString(event.Error.Message))
	}
	return nil
}
