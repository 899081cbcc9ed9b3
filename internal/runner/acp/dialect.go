package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"

	sdk "github.com/coder/acp-go-sdk"
)

// This file has what real agents do where the protocol is silent.

// extras is what agents put in _meta.
type extras struct {
	// Qwen Code names the tool here, and gives the tokens of each request.
	ToolName string
	Usage    *sdk.Usage
	// Gemini CLI names a tool's server.
	Gemini struct {
		MCP struct {
			Server string `json:"server_name"`
		}
	} `json:"gemini-cli"`
	// Codex marks the tool of a server, and streams a command's output.
	IsMCP    bool                  `json:"is_mcp_tool_call"`
	Terminal struct{ Data string } `json:"terminal_output_delta"`
}

// extrasOf leaves empty what has another shape.
func extrasOf(meta sdk.Meta) (known extras) {
	if len(meta) > 0 {
		encoded, _ := json.Marshal(meta)
		_ = json.Unmarshal(encoded, &known)
	}
	return known
}

// boardTool matches the names that agents give to the tools of the board's server.
var boardTool = regexp.MustCompile(`^(mcp__planboard__|planboard[_-])(kanban_\w+|[a-z_]+_plans?(_[a-z]+)?)$`)

// isForBoard trusts no title of a command, a file or an address, since the model chooses those.
func (c toolCall) isForBoard() bool {
	if c.extras.IsMCP {
		var input struct{ Server string }
		return json.Unmarshal(c.input, &input) == nil && input.Server == ServerName
	}
	if name := cmp.Or(c.name, c.extras.ToolName); name != "" {
		return boardTool.MatchString(name)
	}
	return c.extras.Gemini.MCP.Server == ServerName || (c.kind == "" || c.kind == sdk.ToolKindOther) && boardTool.MatchString(c.title)
}

func (a *Agent) is(name string) bool {
	return a.offers.AgentInfo != nil && a.offers.AgentInfo.Name == name
}

// forgetsCancelledTurns reports whether the agent drops such a turn from its session, prompt and all.
func (a *Agent) forgetsCancelledTurns() bool { return a.is("gemini-cli") }

// countsByRequest reports whether the agent gives its tokens with its messages, and not at the end of a turn.
func (a *Agent) countsByRequest() bool { return a.is("qwen-code") }

// gaveAllTokens reports whether a turn's count can be taken as whole. OpenCode gives only its last request's, Claude Code
// only its main loop's, and a request that is broken off has none.
func (a *Agent) gaveAllTokens(answer sdk.PromptResponse) bool {
	if a.is("OpenCode") || a.is("@agentclientprotocol/claude-agent-acp") || answer.StopReason == sdk.StopReasonCancelled {
		return false
	}
	return answer.Usage != nil || a.countsByRequest()
}

// copilotRefusal is how Copilot tells of a refused key: as a message, in a turn that ends well.
var copilotRefusal = regexp.MustCompile(`Error: Authentication failed .*\(HTTP (401|403)\)`)

// refusedInMessage believes such a message only from a turn that used no tokens, so that no model can have written it.
func (a *Agent) refusedInMessage(answer sdk.PromptResponse) error {
	said := copilotRefusal.FindString(a.client.Steps.LastMessage())
	if !a.is("Copilot") || said == "" || answer.StopReason != sdk.StopReasonEndTurn || answer.Usage != nil {
		return nil
	}
	return &Error{Code: http.StatusUnauthorized, Said: said}
}

// LeaveAutoMode has the agent put its requests for permission to the client. Claude Code and Qwen Code start in a mode
// in which a model decides. Any other mode is left as it is.
func (a *Agent) LeaveAutoMode(ctx context.Context) error {
	const auto, manual = "auto", "default"
	if a.modes == nil || a.modes.CurrentModeId != auto || !slices.ContainsFunc(a.modes.AvailableModes, func(m sdk.SessionMode) bool { return m.Id == manual }) {
		return nil
	}
	_, err := send[sdk.SetSessionModeResponse](ctx, a, sdk.AgentMethodSessionSetMode, sdk.SetSessionModeRequest{SessionId: a.session, ModeId: manual})
	return err
}
