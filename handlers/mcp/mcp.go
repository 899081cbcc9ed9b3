// Package mcp is the Model Context Protocol's door, at /mcp. Each tool decodes, calls one operation, and
// encodes. It keeps no session, so any server can answer any request.
package mcp

import (
	"context"
	"fmt"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/app/version"
	"github.com/planboard-dev/planboard/internal/text/say"
)

// Path is where the door is mounted.
const Path = "/mcp"

type door struct {
	app    *app.App
	gate   *gate.Gate
	server *sdk.Server
	http   http.Handler
	// audiences says who is offered each tool, by its name.
	audiences map[string]audience
	// inRun has each tool as it is listed to a run's token.
	inRun map[string]*sdk.Tool
}

// New returns the door's handler, to be mounted at Path.
func New(a *app.App, g *gate.Gate) http.Handler {
	d := &door{app: a, gate: g, audiences: map[string]audience{}, inRun: map[string]*sdk.Tool{}}
	d.server = sdk.NewServer(&sdk.Implementation{Name: "planboard", Version: version.String()}, &sdk.ServerOptions{
		Instructions: instructions,
		// Without these the SDK promises notifications of changed lists, which need a session.
		Capabilities: &sdk.ServerCapabilities{
			Tools: &sdk.ToolCapabilities{}, Prompts: &sdk.PromptCapabilities{}, Resources: &sdk.ResourceCapabilities{},
		},
		SetCacheable: func(_ context.Context, _ sdk.Request, c *sdk.Cacheable) { c.CacheScope = "private" },
	})
	d.server.AddReceivingMiddleware(d.recoverPanics, d.tailor)
	d.boardTools()
	d.taskTools()
	d.runTools()
	d.reviewTools()
	d.documentTools()
	d.sessionPlanTools()
	d.teamTools()
	d.addResources()
	d.addPrompt()
	d.http = sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return d.server }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true,
		// It refuses whatever comes through a proxy, and a rebound page has no bearer token anyway.
		DisableLocalhostProtection: true,
	})
	return d
}

// recoverPanics is needed because the SDK runs handlers on its own goroutines, where a panic ends the process.
func (d *door) recoverPanics(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (result sdk.Result, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				result, err = nil, d.protocolError(ctx, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
		}()
		return next(ctx, method, req)
	}
}

// tailor makes the lists those of the caller, where the SDK has one for everybody.
func (d *door) tailor(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		by := exchangeOf(ctx).by
		switch req := req.(type) {
		case *sdk.CallToolRequest:
			if _, known := d.audiences[req.Params.Name]; !known {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf(
					"unknown tool %s; use one of: %s", say.Quote(req.Params.Name), strings.Join(d.offered(by), ", "))}
			}
		case *sdk.ListResourcesRequest:
			return d.listBoards(ctx, req)
		}
		result, err := next(ctx, method, req)
		if list, ok := result.(*sdk.ListToolsResult); ok && list != nil {
			list.Tools = slices.DeleteFunc(list.Tools, func(t *sdk.Tool) bool { return !d.audiences[t.Name](by) })
			if by.RunID != "" {
				for i, whole := range list.Tools {
					list.Tools[i] = d.inRun[whole.Name]
				}
			}
		}
		return result, err
	}
}

func (d *door) offered(by auth.Actor) (names []string) {
	for name, offers := range d.audiences {
		if offers(by) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
