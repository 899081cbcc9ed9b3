package mcp

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/planboard-dev/planboard/handlers/decode"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// maxWaitS ends a wait before the minute after which clients give a call up. A claim that outlived its
// caller would take a task that nobody works on.
const maxWaitS = 50

// tool describes a tool to a model.
type tool struct {
	name  string
	about string
	to    audience
	args  listing
	// reads means that it changes nothing. overwrites means that it may replace what someone wrote.
	reads, overwrites bool
	// reports means that it writes to a run, which then says itself whether it has ended.
	reports bool
}

// audience says who is offered a tool. It only shortens the list: the operation decides who may call.
type audience func(auth.Actor) bool

func viewers(auth.Actor) bool       { return true }
func members(by auth.Actor) bool    { return by.CanSomewhere(wire.RoleMember) == nil }
func workers(by auth.Actor) bool    { return members(by) || by.RunID != "" }
func planMakers(by auth.Actor) bool { return by.CanEverywhere(wire.RoleMember) == nil }

// repeatable is an argument of every tool that writes.
type repeatable struct {
	Key string `json:"idempotency_key"`
}

// add offers a tool whose arguments decode into In. Its answer, which must be a JSON object, is cut to fit.
func add[In, Out any](d *door, t tool, call func(context.Context, auth.Actor, In) (Out, error)) {
	structs := []reflect.Type{reflect.TypeFor[In]()}
	if !t.reads {
		structs = append(structs, reflect.TypeFor[repeatable]())
	}
	d.audiences[t.name] = t.to
	listed := &sdk.Tool{
		Name: t.name, Description: t.about, InputSchema: t.args.inputSchema(structs...),
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: t.reads, DestructiveHint: &t.overwrites, OpenWorldHint: new(false)},
	}
	d.inRun[t.name] = listedInRun(listed, t.args, structs)
	d.server.AddTool(listed, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		x := exchangeOf(ctx)
		// The SDK's context outlives the request. This one ends when the caller goes.
		answer, err := invoke(x.r.Context(), x, t, req.Params.Arguments, call)
		if err != nil {
			return result(d.problem(ctx, err), true)
		}
		return result(answer, false)
	})
}

func invoke[In, Out any](ctx context.Context, x *exchange, t tool, arguments []byte, call func(context.Context, auth.Actor, In) (Out, error)) (none Out, err error) {
	if x.by.RunEnded && !t.reports {
		return none, board.RunEnded()
	}
	var in In
	var once repeatable
	if string(arguments) != "null" {
		if err := decode.JSON(withTaskNumbersAsText(arguments), &in, &once); err != nil {
			return none, err
		}
	}
	if key := cmp.Or(once.Key, x.r.Header.Get("Idempotency-Key")); key != "" {
		encoded, _ := wire.Encode(in) // it came from JSON
		ctx = journal.WithKey(ctx, key, fmt.Appendf(nil, "%s %s", t.name, encoded))
	}
	return call(ctx, x.by, in)
}

// sentence is an answer whose text is its message alone.
type sentence struct {
	Message string `json:"message"`
}

// result has the whole answer both as text and as an object, since a client reads one or the other.
func result(answer any, failed bool) (*sdk.CallToolResult, error) {
	encoded, err := wire.Encode(answer)
	if err != nil {
		return nil, err
	}
	fitted := fit(encoded)
	text := string(fitted)
	if said, ok := answer.(sentence); ok {
		text = said.Message
	}
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, StructuredContent: fitted, IsError: failed}, nil
}

// waitFor returns how long a call may wait.
func waitFor(seconds float64) (time.Duration, error) {
	if seconds < 0 {
		return 0, fault.Invalid("wait_s", "invalid_value", "must be a number of seconds from 0 to %d", maxWaitS)
	}
	return time.Duration(min(seconds, maxWaitS) * float64(time.Second)), nil
}
