package preset

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"

	"github.com/planboard-dev/planboard/internal/runner/sandbox"
)

// needs is what a program must have in a sandbox.
type needs struct {
	// hosts are its provider's, on port 443. baseURLs are the variables that name another.
	hosts, baseURLs []string
	folders         []folder
}

// folder is where a program keeps files in the home. moved is a variable that puts the part `from` of that elsewhere.
type folder struct {
	path, moved, from string
	settings, signIns []string
	only              []string // as in sandbox.File
}

var (
	claudeNeeds = needs{
		hosts: []string{"api.anthropic.com", "platform.claude.com"}, baseURLs: []string{"ANTHROPIC_BASE_URL"},
		folders: []folder{
			{
				path: ".claude", moved: "CLAUDE_CONFIG_DIR", from: ".claude", signIns: []string{".credentials.json"},
				settings: []string{"settings.json", "CLAUDE.md", "agents", "commands", "skills"},
			},
			// The rest of this file is the history and the servers of the operator's own projects.
			{path: ".", moved: "CLAUDE_CONFIG_DIR", from: ".", signIns: []string{".claude.json"}, only: []string{"primaryApiKey", "oauthAccount"}},
		},
	}
	codexNeeds = needs{
		hosts: []string{"api.openai.com", "auth.openai.com", "chatgpt.com"}, baseURLs: []string{"OPENAI_BASE_URL"},
		folders: []folder{
			{path: ".codex", moved: "CODEX_HOME", from: ".codex", signIns: []string{"auth.json"}, settings: []string{"config.toml", "AGENTS.md", "rules"}},
		},
	}
	opencodeNeeds = needs{
		hosts: []string{
			"opencode.ai", "models.dev", "api.anthropic.com", "api.openai.com", "auth.openai.com", "chatgpt.com", "openrouter.ai",
			"generativelanguage.googleapis.com",
		},
		baseURLs: []string{"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"},
		folders: []folder{
			{
				path: ".config/opencode", moved: "XDG_CONFIG_HOME", from: ".config",
				settings: []string{"opencode.json", "opencode.jsonc", "config.json", "AGENTS.md", "agent", "agents", "command", "commands", "skills"},
			},
			{path: ".local/share/opencode", moved: "XDG_DATA_HOME", from: ".local/share", signIns: []string{"auth.json"}},
		},
	}
	geminiNeeds = needs{
		hosts:    []string{"generativelanguage.googleapis.com", "cloudcode-pa.googleapis.com", "oauth2.googleapis.com"},
		baseURLs: []string{"GOOGLE_GEMINI_BASE_URL"},
		folders: []folder{{
			path: ".gemini", moved: "GEMINI_CLI_HOME", from: ".", signIns: []string{"oauth_creds.json", "google_accounts.json"},
			settings: []string{"settings.json", "trustedFolders.json", "GEMINI.md", "policies", ".env"},
		}},
	}
	qwenNeeds = needs{
		hosts: []string{
			"chat.qwen.ai", "dashscope.aliyuncs.com", "dashscope-intl.aliyuncs.com", "coding.dashscope.aliyuncs.com", "coding-intl.dashscope.aliyuncs.com",
		},
		baseURLs: []string{"OPENAI_BASE_URL"},
		folders: []folder{
			{path: ".qwen", moved: "QWEN_HOME", from: ".qwen", signIns: []string{"oauth_creds.json"}, settings: []string{"settings.json", "QWEN.md", ".env"}},
		},
	}
	copilotNeeds = needs{
		hosts: []string{"api.github.com", "*.githubcopilot.com"}, baseURLs: []string{"COPILOT_PROVIDER_BASE_URL"},
		folders: []folder{
			{path: ".copilot", moved: "COPILOT_HOME", from: ".copilot", signIns: []string{"config.json"}, settings: []string{"settings.json"}},
		},
	}
)

// needsOf is by program, so that an agent's two presets share theirs.
var needsOf = map[string]needs{
	"claude": claudeNeeds, "claude-agent-acp": claudeNeeds, "codex": codexNeeds, "codex-acp": codexNeeds,
	"opencode": opencodeNeeds, "gemini": geminiNeeds, "qwen": qwenNeeds, "copilot": copilotNeeds,
}

// Hosts returns its provider's, and any that the operator's variables point it at.
func (p *Preset) Hosts() (hosts []sandbox.Host) {
	for _, name := range needsOf[p.Program].hosts {
		hosts = append(hosts, sandbox.Host{Name: name, Port: 443})
	}
	for _, variable := range needsOf[p.Program].baseURLs {
		if address, err := url.Parse(os.Getenv(variable)); err == nil {
			if host, err := sandbox.HostOf(address); err == nil {
				hosts = append(hosts, host)
			}
		}
	}
	return hosts
}

// Profile returns where its settings and its sign-in are on this machine.
func (p *Preset) Profile() (profile sandbox.Profile) {
	home, _ := os.UserHomeDir()
	for _, f := range needsOf[p.Program].folders {
		rest, _ := filepath.Rel(f.from, f.path)
		outside, _ := filepath.Abs(filepath.Join(cmp.Or(os.Getenv(f.moved), filepath.Join(home, f.from)), rest))
		file := func(name string) sandbox.File {
			return sandbox.File{Outside: filepath.Join(outside, name), Inside: filepath.Join(f.path, name), Only: f.only}
		}
		for _, name := range f.settings {
			profile.Settings = append(profile.Settings, file(name))
		}
		for _, name := range f.signIns {
			profile.SignIns = append(profile.SignIns, file(name))
		}
		profile.Unset = append(profile.Unset, f.moved)
	}
	return profile
}
