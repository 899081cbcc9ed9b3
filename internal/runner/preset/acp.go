package preset

import (
	"cmp"
	"regexp"
	"slices"
)

// OwnACP stands for the operator's own command, which speaks the Agent Client Protocol.
var OwnACP = Preset{Name: "acp", ACP: true}

var (
	gemini = Preset{
		Name: "gemini", Program: "gemini", ACP: true,
		Passed: append([]string{"GEMINI_*", "GOOGLE_*"}, network...),
		Command: func(l Launch) (args, env []string, _ error) {
			// In a folder that it does not trust, it connects to no MCP server. A new worktree is never on its list.
			return slices.Concat([]string{"gemini", "--acp", "--skip-trust"}, l.folders("--include-directories"), l.Args), nil, nil
		},
	}
	qwen = Preset{
		Name: "qwen", Program: "qwen", ACP: true,
		Passed: append([]string{"QWEN_*", "DASHSCOPE_*", "OPENAI_*"}, network...),
		Command: func(l Launch) (args, env []string, _ error) {
			return slices.Concat([]string{"qwen", "--acp"}, l.folders("--include-directories"), l.Args), nil, nil
		},
	}
	copilot = Preset{
		Name: "copilot", Program: "copilot", ACP: true,
		// GH_TOKEN and GITHUB_TOKEN may be the operator's way to push, so they are passed only by --env.
		Passed: append([]string{"COPILOT_*", "GH_HOST"}, network...),
		Command: func(l Launch) (args, env []string, _ error) {
			return slices.Concat([]string{"copilot", "--acp"}, l.folders("--add-dir"), l.Args), nil, nil
		},
	}
	claudeACP = Preset{
		Name: "claude-acp", Program: "claude-agent-acp", ACP: true, Passed: claude.Passed,
		Command: func(l Launch) (args, env []string, _ error) {
			return append([]string{"claude-agent-acp"}, l.Args...), nil, nil
		},
	}
	codexACP = Preset{
		Name: "codex-acp", Program: "codex-acp", ACP: true,
		Passed: slices.Concat(codex.Passed, []string{"CODEX_CONFIG", "CODEX_PATH", "INITIAL_AGENT_MODE", "DEFAULT_AUTH_REQUEST"}),
		Command: func(l Launch) (args, env []string, _ error) {
			// In its own default mode a model, and not a person, decides what may leave its sandbox.
			mode := cmp.Or(l.variable("INITIAL_AGENT_MODE"), "workspace-write")
			if l.ReadOnly {
				mode = "read-only"
			}
			env = []string{"INITIAL_AGENT_MODE=" + mode, "NO_BROWSER=1"}
			// It uses a key in the environment only when told to, and only if it is not signed in.
			if l.variable("DEFAULT_AUTH_REQUEST") == "" && cmp.Or(l.variable("CODEX_API_KEY"), l.variable("OPENAI_API_KEY")) != "" {
				env = append(env, `DEFAULT_AUTH_REQUEST={"methodId":"api-key"}`)
			}
			return append([]string{"codex-acp"}, l.Args...), env, nil
		},
	}
	opencodeACP = Preset{
		Name: "opencode-acp", Program: "opencode", ACP: true, Passed: opencode.Passed,
		Command: func(l Launch) (args, env []string, _ error) {
			settings, err := l.opencodeSettings(nil)
			rules := cmp.Or(l.variable("OPENCODE_PERMISSION"), "{"+l.opencodeFolders()+"}")
			return append([]string{"opencode", "acp"}, l.Args...), []string{settings, "OPENCODE_PERMISSION=" + rules}, err
		},
	}
)

// IsRefusal reports whether an ACP agent's error is one that another card would meet too. The protocol has no code for
// that, so this knows each agent's own way.
func IsRefusal(code int, kind, text string) bool {
	return isRefusal(code) || slices.Contains(claudeRefusals, kind) || claudeRefusal.MatchString(text) || qwenRefusal.MatchString(text) ||
		opencodeRefusal.MatchString(text)
}

var qwenRefusal = regexp.MustCompile(`^Internal error: (401|402|403|429) `)

// opencodeRefusal goes by the provider's words for a bad key, since OpenCode passes on no status.
var opencodeRefusal = regexp.MustCompile(`(?i)^Internal error: (invalid|incorrect) [\w -]{0,10}key\b.*"errorName":"APIError"`)

// folders returns the arguments that let a program into the run's own folders.
func (l Launch) folders(flag string) []string { return []string{flag, l.Artifacts, flag, l.Inbox} }
