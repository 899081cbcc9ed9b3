package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/planboard-dev/planboard/wire"
)

// Kinds are the protocol's kinds of tool.
var Kinds = []string{"read", "search", "think", "fetch", "edit", "move", "delete", "execute", "switch_mode", "other"}

// Request is an agent's request for permission to call a tool.
type Request struct {
	// Step has the tool's title, kind and command or edits, and the options.
	Step wire.StepChange
	// ForBoard means that the tool is one of the board's own.
	ForBoard bool
}

// Option returns the id of the first option of a kind, or "".
func (r Request) Option(kind wire.OptionKind) string {
	if i := slices.IndexFunc(r.Step.Options, func(o wire.StepOption) bool { return o.Kind == kind }); i >= 0 {
		return r.Step.Options[i].ID
	}
	return ""
}

// answer handles the agent's requests.
func (a *Agent) answer(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	if method != sdk.ClientMethodSessionRequestPermission {
		return nil, sdk.NewMethodNotFound(method)
	}
	var asked sdk.RequestPermissionRequest
	if err := json.Unmarshal(params, &asked); err != nil {
		return nil, sdk.NewInvalidParams(map[string]string{"error": err.Error()})
	}
	outcome := sdk.RequestPermissionOutcome{Cancelled: &sdk.RequestPermissionOutcomeCancelled{Outcome: "cancelled"}}
	if option := a.permit(ctx, asked); option != "" {
		outcome = sdk.RequestPermissionOutcome{Selected: &sdk.RequestPermissionOutcomeSelected{Outcome: "selected", OptionId: sdk.PermissionOptionId(option)}}
	}
	return sdk.RequestPermissionResponse{Outcome: outcome}, nil
}

func (a *Agent) permit(ctx context.Context, asked sdk.RequestPermissionRequest) (option string) {
	current := a.currentTurn()
	if current == nil || current.ctx.Err() != nil {
		return ""
	}
	a.countAsking(1)
	defer a.countAsking(-1)
	current.begun()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(current.ctx, cancel)()

	// A request need not repeat what the agent has said of the call.
	c := asked.ToolCall
	change := toolCall{
		name: given(c.Name), title: given(c.Title), kind: given(c.Kind), content: given(c.Content), input: given(c.RawInput), extras: extrasOf(given(c.Meta)),
	}
	call := a.client.Steps.UpdateTool(string(c.ToolCallId), change.step())
	change.kind = sdk.ToolKind(call.Tool)
	forBoard := a.isBoardCall(c.ToolCallId) || change.isForBoard()
	if call.Command == "" && call.Edits == nil { // the title is then all that there is, and must not be cut to one line
		call.Command = cmp.Or(change.title, call.Title)
	}
	step := wire.StepChange{Kind: wire.StepPermission, Status: wire.StepPending, Title: call.Title, Text: call.Text, StepDetail: call.StepDetail}
	if step.Options = optionsOf(asked.Options); len(step.Options) == 0 {
		return ""
	}
	if option = a.client.Permit(ctx, Request{Step: step, ForBoard: forBoard}); ctx.Err() != nil {
		return ""
	}
	return option
}

// noteCall remembers whether a call is to the board, for a request that says less than the call did.
func (a *Agent) noteCall(id sdk.ToolCallId, forBoard bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.boardCalls = slices.DeleteFunc(a.boardCalls, func(other sdk.ToolCallId) bool { return other == id })
	if forBoard && len(id) <= wire.MaxStepIDBytes {
		a.boardCalls = append(a.boardCalls[max(len(a.boardCalls)-maxOpenRequests, 0):], id)
	}
}

func (a *Agent) isBoardCall(id sdk.ToolCallId) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Contains(a.boardCalls, id)
}

func (a *Agent) countAsking(more int) {
	a.hear()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.asking += more
}

// optionsOf leaves out the options that the board could not show.
func optionsOf(offered []sdk.PermissionOption) (options []wire.StepOption) {
	for _, o := range offered {
		option := wire.StepOption{ID: string(o.OptionId), Name: o.Name, Kind: wire.OptionKind(o.Kind)}
		repeated := slices.ContainsFunc(options, func(other wire.StepOption) bool { return other.ID == option.ID })
		fits := option.ID != "" && len(option.ID) <= wire.MaxStepIDBytes && len(options) < wire.MaxStepOptions
		if fits && !repeated && slices.Contains(wire.OptionKinds, option.Kind) {
			options = append(options, option)
		}
	}
	return options
}
