package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
)

const (
	maxMessageBytes = 4 << 20
	maxBatch        = 20
)

// exchange is an admitted request. It reaches a tool through the context.
type exchange struct {
	r  *http.Request
	by auth.Actor
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

// ServeHTTP authenticates a message, and hands it to the SDK.
func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	by, err := d.authenticate(r)
	if err != nil {
		d.gate.Fail(w, r, err)
		return
	}
	if r.Method != http.MethodPost {
		gate.WrongMethod(w, http.MethodPost)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessageBytes))
	if status, refusal := checkMessage(body, err); refusal != nil {
		writeError(w, status, body, refusal)
		return
	}
	r = r.WithContext(context.WithValue(r.Context(), exchangeKey{}, &exchange{r, by}))
	r.Body = io.NopCloser(bytes.NewReader(body))
	// The answer is JSON in any case, so curl need not say what the SDK wants to hear.
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	d.http.ServeHTTP(&rewording{ResponseWriter: w, request: body}, r)
}

func (d *door) authenticate(r *http.Request) (auth.Actor, error) {
	if d.gate.FromForeignPage(r) {
		return auth.Actor{}, fault.Forbidden("cross_origin", "a page on another origin cannot call here; behind a proxy, set --base-url")
	}
	token, ok := gate.Bearer(r)
	if !ok {
		return auth.Actor{}, fault.Unauthenticated("unauthenticated",
			`send the header "Authorization: Bearer TOKEN"; "planboard connect" makes a token, and shows where it goes`)
	}
	return d.gate.Token(r, token)
}

func checkMessage(body []byte, readErr error) (status int, refusal *jsonrpc.Error) {
	if _, over := errors.AsType[*http.MaxBytesError](readErr); over {
		return http.StatusRequestEntityTooLarge, &jsonrpc.Error{
			Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("the message is over %d MB; send less in each call", maxMessageBytes>>20),
		}
	}
	if readErr != nil || !json.Valid(body) {
		return http.StatusBadRequest, &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the message is not valid JSON; send one whole JSON-RPC object"}
	}
	var batch []json.RawMessage
	if bytes.TrimSpace(body)[0] == '[' && json.Unmarshal(body, &batch) == nil && len(batch) > maxBatch {
		return http.StatusBadRequest, &jsonrpc.Error{
			Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("the batch has %d messages; send up to %d in each", len(batch), maxBatch),
		}
	}
	return 0, nil
}
