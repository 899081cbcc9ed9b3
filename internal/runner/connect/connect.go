// Package connect writes the configuration that joins an agent's program to a plan.
package connect

import (
	"fmt"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/preset"
	"github.com/planboard-dev/planboard/internal/text/hint"
	"github.com/planboard-dev/planboard/internal/text/say"
)

// Target is what a client must be told.
type Target struct {
	// Server is the server's public URL, with no slash at its end.
	Server string
	PlanID string
	// Runner is what the plan needs of one.
	Runner hint.Runner
	// Agent is the name of the token, and Token its secret.
	Agent, Token string
}

// url encodes braces, which several clients and curl would expand even inside quotes.
func (t Target) url(path string) string {
	return strings.NewReplacer("{", "%7B", "}", "%7D").Replace(t.Server) + path
}

func (t Target) mcp() string { return t.url("/mcp") }

func (t Target) bearer() string { return "Bearer " + t.Token }

// Client is a program that can join a plan.
type Client struct {
	// ID is its name on the command line.
	ID, Name string
	// Where says what to do with its configuration, and Then what comes after.
	Where, Then string
	Config      func(Target) string
}

const askIt = "ask it to work through the ready cards on planboard."

// Clients lists every client.
var Clients = []Client{
	{"claude", "Claude Code", "Run this in your project's folder:", "Start Claude Code there, and " + askIt, claude},
	{"codex", "Codex", "Add this to ~/.codex/config.toml:", "Start Codex, and " + askIt, codex},
	{"opencode", "OpenCode", "Save this as ~/.config/opencode/opencode.json, or merge it into that file:", "Start OpenCode, and " + askIt, openCode},
	{"gemini", "Gemini CLI", "Run this:", "Start Gemini CLI in a folder that it trusts, and " + askIt, mcpAdd("gemini mcp add --scope user")},
	{"qwen", "Qwen Code", "Run this:", "Start Qwen Code, and " + askIt, mcpAdd("qwen mcp add")},
	{"copilot", "Copilot CLI", "Run this:", "Start Copilot, and " + askIt, mcpAdd("copilot mcp add")},
	{"cursor", "Cursor", "Save this as ~/.cursor/mcp.json, or merge it into that file:", "Restart Cursor, open its agent, and " + askIt, cursor},
	{"vscode", "VS Code", `Run "MCP: Open User Configuration" from the Command Palette, and merge this in:`, "Open an agent's chat, and " + askIt, vsCode},
	{
		"runner", "Runner", "Run this in your project's folder. It starts Claude Code on each ready card, unattended:",
		"The presets are " + strings.Join(preset.Names(), ", ") + ". Give --acp 'COMMAND' for any other agent that speaks the " +
			"Agent Client Protocol, or --exec 'COMMAND' for a command of your own. " +
			"--sandbox needs Linux and bubblewrap. Without it, the agent can do whatever your account can.", runner,
	},
	{"curl", "curl", "This lists the cards that are ready:", "The server describes every route at /api/v1/docs.", curl},
}

var claude = mcpAdd("claude mcp add")

// The header comes last, since --header would take the name and the URL as more headers.
func mcpAdd(command string) func(Target) string {
	return func(t Target) string {
		return fmt.Sprintf("%s --transport http planboard %s \\\n  --header %s", command, say.ShellWord(t.mcp()), say.ShellWord("Authorization: "+t.bearer()))
	}
}

func codex(t Target) string {
	return fmt.Sprintf(`[mcp_servers.planboard]
url = %s
http_headers = { Authorization = %s }`, literal(t.mcp()), literal(t.bearer()))
}

func openCode(t Target) string {
	return fmt.Sprintf(`{
  "mcp": {
    "planboard": {
      "type": "remote",
      "url": %s,
      "oauth": false,
      "headers": { "Authorization": %s }
    }
  }
}`, literal(t.mcp()), literal(t.bearer()))
}

func cursor(t Target) string {
	return fmt.Sprintf(`{
  "mcpServers": {
    "planboard": {
      "url": %s,
      "headers": { "Authorization": %s }
    }
  }
}`, literal(t.mcp()), literal(t.bearer()))
}

func vsCode(t Target) string {
	return fmt.Sprintf(`{
  "servers": {
    "planboard": {
      "type": "http",
      "url": %s,
      "headers": { "Authorization": %s }
    }
  }
}`, literal(t.mcp()), literal(t.bearer()))
}

func runner(t Target) string {
	t.Runner.PlanID, t.Runner.Agent = t.PlanID, t.Agent
	return fmt.Sprintf("PLANBOARD_URL=%s PLANBOARD_TOKEN=%s \\\n  %s", say.ShellWord(t.url("")), say.ShellWord(t.Token), t.Runner.Command())
}

func curl(t Target) string {
	return fmt.Sprintf("curl -H %s \\\n  %s", say.ShellWord("Authorization: "+t.bearer()), say.ShellWord(t.url("/api/v1/plans/"+t.PlanID+"/tasks?state=ready")))
}
