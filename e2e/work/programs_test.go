//go:build linux && presets

package work_test

import (
	"fmt"
	"net"
	"testing"

	"github.com/planboard-dev/planboard/wire"
)

// realProgram is how to point one coding agent at a model, and what it calls its tools.
type realProgram struct {
	configure func(s *site, modelURL string)
	board     func(tool, input string) toolCall
	shell     func(command string) toolCall
	// edit changes "a - b" to "a + b" in add.sh.
	edit []toolCall
}

var realPrograms = map[string]realProgram{
	"claude": {
		configure: func(s *site, url string) {
			s.env = append(s.env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=key-of-the-scripted-model",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_MAX_RETRIES=1")
		},
		board: func(tool, input string) toolCall { return toolCall{name: "mcp__planboard__" + tool, input: input} },
		shell: func(command string) toolCall {
			return toolCall{name: "Bash", input: fmt.Sprintf(`{"command":%q}`, command)}
		},
		edit: []toolCall{
			{name: "Read", input: `{"file_path":"add.sh"}`},
			{name: "Edit", input: `{"file_path":"add.sh","old_string":"a - b","new_string":"a + b"}`},
		},
	},
	"codex": {
		configure: func(s *site, url string) {
			s.env = append(s.env, "OPENAI_API_KEY=key-of-the-scripted-model")
			s.write(".codex/config.toml", fmt.Sprintf(`model_provider = "scripted"
				model = "gpt-5.5"
				analytics.enabled = false
				check_for_update_on_startup = false
				features.plugins = false
				[model_providers.scripted]
				name = "scripted"
				base_url = "%s/v1"
				env_key = "OPENAI_API_KEY"
				request_max_retries = 0
				stream_max_retries = 0`, url))
		},
		board: func(tool, input string) toolCall { return toolCall{"mcp__planboard", tool, input} },
		shell: func(command string) toolCall {
			return toolCall{name: "exec_command", input: fmt.Sprintf(`{"cmd":%q}`, command)}
		},
		edit: []toolCall{
			{name: "apply_patch", input: "*** Begin Patch\n*** Update File: add.sh\n@@\n-echo $((a - b))\n+echo $((a + b))\n*** End Patch\n"},
		},
	},
	"opencode": {
		configure: func(s *site, url string) {
			s.env = append(s.env, "ANTHROPIC_API_KEY=key-of-the-scripted-model", "OPENCODE_DISABLE_MODELS_FETCH=1",
				"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1")
			s.write(".npmrc", "offline=true\n")
			s.write(".config/opencode/opencode.json",
				fmt.Sprintf(`{"model":"anthropic/claude-sonnet-4-5","share":"disabled","provider":{"anthropic":{"options":{"baseURL":"%s/v1"}}}}`, url))
		},
		board: func(tool, input string) toolCall { return toolCall{name: "planboard_" + tool, input: input} },
		shell: func(command string) toolCall {
			return toolCall{name: "bash", input: fmt.Sprintf(`{"command":%q,"description":"a step"}`, command)}
		},
		edit: []toolCall{
			{name: "read", input: `{"filePath":"add.sh"}`},
			{name: "edit", input: `{"filePath":"add.sh","oldString":"a - b","newString":"a + b"}`},
		},
	},
}

// isolatedSite refuses to start a real program where it could reach anything but this test.
func isolatedSite(t *testing.T) *site {
	links, err := net.Interfaces()
	must(t, err)
	for _, link := range links {
		if link.Flags&net.FlagUp != 0 && link.Flags&net.FlagLoopback == 0 {
			t.Fatalf("the network interface %s is up; run this test with scripts/try-presets", link.Name)
		}
	}
	return newSite(t)
}

func TestTheRealProgramsEditTestCommitAndReportThroughMCP(t *testing.T) {
	for name, program := range realPrograms {
		t.Run(name, func(t *testing.T) {
			s := isolatedSite(t)
			s.write("root/app/add.sh", "a=$1 b=$2\necho $((a - b))\n")
			s.write("root/app/test.sh", `[ "$(sh add.sh 2 3)" = 5 ] && echo "the test passes"`)
			s.repository()
			calls := append([]toolCall{program.board("kanban_heartbeat", `{"note":"Fixing the sign"}`)}, program.edit...)
			program.configure(s, scriptedModel(t, append(calls,
				program.shell("sh test.sh"),
				program.shell("git commit --quiet --all --message 'Add, as the name says'"),
				program.board("kanban_complete", `{"summary":"It adds now."}`))))
			task := s.create("Fix add.sh", "--workspace", "worktree:app", "--check", "sh test.sh >/dev/null")
			s.start("--once", "--allow-checks", "--preset", name).finish()

			run := s.lastRun(task)
			t.Logf("the card's log:\n%s", s.log(run))
			s.expect(task, wire.StateDone, wire.Completed)
			s.equal([]string{run.Note, run.Summary}, []string{"Fixing the sign", "It adds now."})
			s.contains(s.log(run), "the test passes")
			s.equal(s.git("log", "--format=%s", "--name-only", "main.."+run.Branch), "Add, as the name says\n\nadd.sh")
			s.equal(run.Usage.InputTokens >= 600 && run.Usage.OutputTokens >= 60, true)
			s.equal(run.Usage.CostUSD != nil, name != "codex")
			s.expectRepositoryUntouched()
		})
	}
}

func TestTheRealProgramsRefusalsSpendNoRetry(t *testing.T) {
	for _, c := range []struct {
		program, name string
		status        int
		kind, message string
	}{
		{"claude", "key", 401, "authentication_error", "invalid x-api-key"},
		{"claude", "credit", 400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."},
		{"claude", "spend", 400, "invalid_request_error", "You have reached your specified API usage limits."},
		{"claude", "disabled", 400, "invalid_request_error", "This organization has been disabled."},
		{"claude", "model", 404, "not_found_error", "model: unknown"},
		{"claude", "overload", 529, "overloaded_error", "Overloaded"},
		{"claude-acp", "spend", 400, "invalid_request_error", "You have reached your specified API usage limits."},
		{"claude-acp", "disabled", 400, "invalid_request_error", "This organization has been disabled."},
		{"claude-acp", "model", 404, "not_found_error", "model: unknown"},
		{"claude-acp", "overload", 529, "overloaded_error", "Overloaded"},
		{"codex", "key", 401, "invalid_request_error", "Incorrect API key provided"},
		{"codex", "quota", 429, "insufficient_quota", "You exceeded your current quota"},
		{"codex", "limit", 429, "usage_limit_reached", "The usage limit has been reached"},
		{"opencode", "key", 401, "authentication_error", "invalid x-api-key"},
		{"opencode", "billing", 402, "billing_error", "Check your payment details"},
	} {
		t.Run(c.program+"/"+c.name, func(t *testing.T) {
			s := isolatedSite(t)
			everyProgram()[c.program].configure(s, refusingModel(t, c.status, fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%q}}`, c.kind, c.message)))
			task := s.create("Be refused", "--max-retries", "1")
			s.start("--once", "--preset", c.program).finish()
			s.expect(task, wire.StateReady, wire.Cancelled)
			s.contains(s.lastRun(task).Error, "was refused by its provider")
		})
	}
}
