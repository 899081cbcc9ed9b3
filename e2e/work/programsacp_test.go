//go:build linux && presets

package work_test

import (
	"fmt"
	"maps"
)

// everyProgram adds the presets that speak ACP to realPrograms.
func everyProgram() map[string]realProgram {
	programs := maps.Clone(realPrograms)
	programs["claude-acp"], programs["codex-acp"], programs["opencode-acp"] = programs["claude"], programs["codex"], programs["opencode"]
	adapter := programs["codex-acp"]
	adapter.configure = func(s *site, url string) { // its default provider, with a key and no sign-in
		s.env = append(s.env, "OPENAI_API_KEY=key-of-the-scripted-model")
		s.write(".codex/config.toml", fmt.Sprintf(`openai_base_url = "%s/v1"
			model = "gpt-5.5"
			analytics.enabled = false
			features.plugins = false
			features.enable_request_compression = false`, url))
	}
	programs["codex-acp"] = adapter
	shell := func(tool string) func(string) toolCall {
		return func(command string) toolCall {
			return toolCall{name: tool, input: fmt.Sprintf(`{"command":%q,"description":"a step"}`, command)}
		}
	}
	board := func(prefix string) func(tool, input string) toolCall {
		return func(tool, input string) toolCall { return toolCall{name: prefix + tool, input: input} }
	}
	programs["gemini"] = realProgram{
		configure: func(s *site, url string) {
			s.env = append(s.env, "GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_API_KEY=key-of-the-scripted-model", "GEMINI_MODEL=gemini-2.5-pro")
			s.write(".gemini/settings.json", `{"general":{"enableAutoUpdate":false},"privacy":{"usageStatisticsEnabled":false}}`)
		},
		board: board("mcp_planboard_"), shell: shell("run_shell_command"),
		edit: []toolCall{{name: "replace", input: `{"file_path":"add.sh","instruction":"Add","old_string":"a - b","new_string":"a + b"}`}},
	}
	programs["qwen"] = realProgram{
		configure: func(s *site, url string) {
			s.env = append(s.env, "OPENAI_BASE_URL="+url+"/v1", "OPENAI_API_KEY=key-of-the-scripted-model", "OPENAI_MODEL=qwen3-coder-plus")
			s.write(".qwen/settings.json", `{"general":{"enableAutoUpdate":false},"privacy":{"usageStatisticsEnabled":false},
				"ui":{"enableFollowupSuggestions":false},"memory":{"enableManagedAutoMemory":false}}`)
		},
		board: func(tool, input string) toolCall { // it keeps a server's tools behind one of its own
			return toolCall{name: "tool_call", input: fmt.Sprintf(`{"name":"mcp__planboard__%s","arguments":%s}`, tool, input)}
		},
		shell: shell("run_shell_command"),
		edit: []toolCall{
			{name: "read_file", input: `{"file_path":"WORKSPACE/add.sh"}`},
			{name: "edit", input: `{"file_path":"WORKSPACE/add.sh","old_string":"a - b","new_string":"a + b"}`},
		},
	}
	programs["copilot"] = realProgram{
		configure: func(s *site, url string) {
			s.env = append(s.env, "COPILOT_PROVIDER_BASE_URL="+url+"/v1", "COPILOT_MODEL=gpt-4.1", "COPILOT_OFFLINE=true")
		},
		board: board("planboard-"), shell: shell("bash"),
		edit: []toolCall{{name: "edit", input: `{"path":"WORKSPACE/add.sh","old_str":"a - b","new_str":"a + b"}`}},
	}
	return programs
}
