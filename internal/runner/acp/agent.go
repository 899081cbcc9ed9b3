// Package acp is the client's side of version 1 of the Agent Client Protocol. It starts no process, and knows no board.
package acp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/planboard-dev/planboard/internal/runner/steps"
)

const protocolVersion = 1

// Client is what an agent's news and requests go to.
type Client struct {
	Steps *steps.Recorder
	Meter *Meter
	// Stray gets the lines of its output that are not of the protocol.
	Stray io.Writer
	// Permit returns the id of the chosen option, or "" if there is no answer. Its context ends with the turn.
	Permit func(context.Context, Request) string
}

// Agent is a connection to one agent, with one session.
type Agent struct {
	client Client
	conn   *sdk.Connection
	// requests has a value for each request of the agent's that it has not been answered yet.
	requests chan struct{}
	drained  chan struct{}
	offers   sdk.InitializeResponse
	session  sdk.SessionId
	modes    *sdk.SessionModeState
	settings []sdk.SessionConfigOption
	// forgotten is the prompt of a cancelled turn, for an agent that must be told it again.
	forgotten string

	// cancelling keeps a cancel that is meant for one turn from following the next prompt.
	cancelling sync.Mutex

	mu         sync.Mutex
	turn       *turn // nil between turns, and while a session's history is replayed
	heardAt    time.Time
	asking     int // requests for permission that wait
	broken     error
	boardCalls []sdk.ToolCallId // the latest
	// messageID is the agent's id for the message that it is in the middle of, if it gives one.
	messageID sdk.MessageId
}

// turn is one prompt, and the agent's work on it.
type turn struct {
	ctx       context.Context
	cancel    context.CancelFunc
	begun     func()
	cancelled atomic.Bool // the agent has been asked to end it
}

// Connect speaks to an agent through its standard input and output, until the output ends.
func Connect(client Client, stdin io.Writer, stdout io.Reader) *Agent {
	a := &Agent{client: client, heardAt: time.Now(), requests: make(chan struct{}, maxOpenRequests), drained: make(chan struct{})}
	calls, forward := io.Pipe()
	a.conn = sdk.NewConnection(a.answer, input{stdin, a.requests}, calls)
	a.conn.SetLogger(slog.New(slog.DiscardHandler))
	go func() {
		defer close(a.drained)
		err := a.read(stdout, forward)
		a.mu.Lock()
		a.broken = err
		a.mu.Unlock()
		_ = forward.Close()
		_, _ = io.Copy(io.Discard, stdout)
	}()
	return a
}

// Wait returns once all of the agent's output is read.
func (a *Agent) Wait() { <-a.drained }

// Initialize agrees on the protocol. The agent is offered no files and no terminal, so it uses its own.
func (a *Agent) Initialize(ctx context.Context) (err error) {
	request := sdk.InitializeRequest{ProtocolVersion: protocolVersion, ClientInfo: &sdk.Implementation{Name: "planboard", Version: "1"}}
	if a.offers, err = send[sdk.InitializeResponse](ctx, a, sdk.AgentMethodInitialize, request); err != nil {
		return err
	}
	if a.offers.ProtocolVersion != protocolVersion {
		return fmt.Errorf("speaks version %d of the Agent Client Protocol, and the runner speaks version %d", a.offers.ProtocolVersion, protocolVersion)
	}
	return nil
}

// Prompt has the agent take a turn, and returns once that has ended: in version 1, with the answer to the prompt.
// begun is called once, when the agent first shows that it has the prompt.
func (a *Agent) Prompt(ctx context.Context, text string, begun func()) error {
	current := &turn{begun: sync.OnceFunc(begun)}
	current.ctx, current.cancel = context.WithCancel(ctx)
	a.client.Meter.start(a.model())
	a.cancelling.Lock()
	a.setTurn(current)
	a.cancelling.Unlock()
	defer a.setTurn(nil)
	defer current.cancel()
	defer a.client.Steps.EndMessage()

	text, a.forgotten = a.forgotten+text, ""
	request := sdk.PromptRequest{SessionId: a.session, Prompt: []sdk.ContentBlock{sdk.TextBlock(text)}}
	answer, err := send[sdk.PromptResponse](ctx, a, sdk.AgentMethodSessionPrompt, request)
	if answer.StopReason == sdk.StopReasonCancelled && a.forgetsCancelledTurns() {
		a.forgotten = text + "\n\nYou had begun on all of that, so some of it may be done.\n\n"
	}
	if err != nil {
		a.client.Meter.endTurn(false)
		return err
	}
	if !a.countsByRequest() {
		a.client.Meter.count(answer.Usage)
	}
	a.client.Meter.endTurn(a.gaveAllTokens(answer))
	if answer.StopReason != sdk.StopReasonCancelled || !current.cancelled.Load() {
		current.begun()
	}
	if answer.StopReason == sdk.StopReasonRefusal {
		return errors.New("refused to go on")
	}
	return a.refusedInMessage(answer)
}

// Cancel asks the agent to end its turn, and answers its requests for permission as cancelled. It does not wait.
func (a *Agent) Cancel() {
	current := a.currentTurn()
	if current == nil {
		return
	}
	current.cancelled.Store(true)
	go func() { // an agent that does not read would hold this up
		a.cancelling.Lock()
		defer a.cancelling.Unlock()
		if a.currentTurn() != current {
			return
		}
		_ = a.conn.SendNotification(context.Background(), sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: a.session})
		current.cancel()
	}()
}

// Silence returns how long the agent has said nothing, while it was waiting for nobody.
func (a *Agent) Silence() time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.asking > 0 {
		return 0
	}
	return time.Since(a.heardAt)
}

func (a *Agent) hear() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.heardAt = time.Now()
}

func (a *Agent) setTurn(current *turn) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.turn, a.heardAt = current, time.Now()
}

func (a *Agent) currentTurn() *turn {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.turn
}

func send[Answer any](ctx context.Context, a *Agent, method string, request any) (Answer, error) {
	answer, err := sdk.SendRequest[Answer](a.conn, ctx, method, request)
	if err != nil {
		err = a.explain(err)
	}
	return answer, err
}
