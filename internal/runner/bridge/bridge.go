// Package bridge carries MCP between standard input and output and a server's HTTP endpoint. It passes
// messages on as they are, so it serves whatever tools that server has, and a bad line ends nothing.
package bridge

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"golang.org/x/sync/errgroup"

	"github.com/planboard-dev/planboard/client"
)

const (
	maxLineBytes = 4 << 20 // the server's own limit
	maxInFlight  = 64
)

type bridge struct {
	server *client.Client
	calls  errgroup.Group

	mu      sync.Mutex
	out     io.Writer
	version string                        // of the protocol, once it is agreed
	open    map[string]context.CancelFunc // by the call's id
}

// Run relays messages until in ends and the last answer is out, or until ctx ends.
func Run(ctx context.Context, server *client.Client, in io.Reader, out io.Writer) error {
	b := &bridge{server: server, out: out, open: map[string]context.CancelFunc{}}
	b.calls.SetLimit(maxInFlight)
	done := make(chan error, 1)
	go func() { done <- errors.Join(b.read(ctx, bufio.NewReader(in)), b.calls.Wait()) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done(): // a read of standard input cannot be interrupted
		return nil
	}
}

func (b *bridge) read(ctx context.Context, in *bufio.Reader) error {
	// A client that has closed its end is leaving, and must not be given a task.
	leaving, leave := context.WithCancel(ctx)
	defer leave()
	for {
		line, whole, err := readLine(in)
		if len(line) > 0 {
			b.take(ctx, leaving, line, whole)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// readLine keeps only the start of a line that is too long.
func readLine(in *bufio.Reader) (line []byte, whole bool, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		if piece, err = in.ReadSlice('\n'); len(line) <= maxLineBytes {
			line = append(line, piece...)
		}
	}
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))), len(line) <= maxLineBytes, err
}

func (b *bridge) take(ctx, leaving context.Context, line []byte, whole bool) {
	m := peek(line)
	switch {
	case !whole:
		b.refuse(m.ID, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over %d MB; send less in each call", maxLineBytes>>20))
	case !json.Valid(line):
		b.refuse(m.ID, jsonrpc.CodeParseError, "the message is not valid JSON; send one whole JSON-RPC object on each line")
	case m.Method == "notifications/cancelled":
		b.end(m.Params.RequestID)
	case m.Method == "initialize": // what follows needs its answer
		b.relay(ctx, m, line)
	default:
		if m.waits() {
			ctx = leaving
		}
		ctx = b.begin(ctx, m.ID)
		b.calls.Go(func() error {
			defer b.end(m.ID)
			b.relay(ctx, m, line)
			return nil
		})
	}
}

func (b *bridge) begin(ctx context.Context, id json.RawMessage) context.Context {
	if id == nil {
		return ctx
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	ctx, b.open[string(id)] = context.WithCancel(ctx)
	return ctx
}

func (b *bridge) end(id json.RawMessage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if cancel := b.open[string(id)]; cancel != nil {
		cancel()
		delete(b.open, string(id))
	}
}

func (b *bridge) relay(ctx context.Context, m message, line []byte) {
	b.mu.Lock()
	header := m.header(b.version)
	b.mu.Unlock()
	body, err := b.server.MCP(ctx, line, header)
	if err != nil {
		if m.ID != nil && ctx.Err() == nil {
			b.refuse(m.ID, jsonrpc.CodeInternalError, err.Error())
		}
		return
	}
	for _, answer := range messagesIn(body) {
		if m.Method == "initialize" {
			b.mu.Lock()
			b.version = peek(answer).Result.ProtocolVersion
			b.mu.Unlock()
		}
		b.write(answer)
	}
}

func (b *bridge) refuse(id json.RawMessage, code int64, text string) {
	answer, _ := json.Marshal(struct { // the id was valid JSON
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: text}})
	b.write(answer)
}

func (b *bridge) write(answer []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	_, _ = fmt.Fprintf(b.out, "%s\n", answer) // a client that has gone closes our input too
}
