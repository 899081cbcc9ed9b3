// Package steps turns what an agent does into a run's transcript: without secrets, and in bounded memory however much
// it does and however slowly the server takes it.
package steps

import (
	"strconv"
	"strings"
	"sync"

	"github.com/planboard-dev/planboard/internal/runner/output"
	"github.com/planboard-dev/planboard/wire"
)

const (
	planID = "plan"
	// pieceBytes is how much of a message is added at once, so that a long one goes on in another step before it is cut.
	pieceBytes = 8 << 10
)

// Recorder holds a run's steps until they are sent. Recording never waits for sending.
type Recorder struct {
	secrets output.Secrets
	log     *output.Log // or nil

	mu      sync.Mutex
	unsent  queue
	count   int
	message message
	tools   tools
	said    *output.Tail // the agent's last message
}

// message is the step that the agent is in the middle of saying or thinking.
type message struct {
	kind   wire.StepKind // "" if there is none
	id     string        // "" until it has some text
	size   int
	filter *output.Filter
}

// NewRecorder returns a Recorder that also writes its steps to log as text, unless that is nil.
func NewRecorder(secrets output.Secrets, log *output.Log) *Recorder {
	return &Recorder{secrets: secrets, log: log, unsent: newQueue(), said: output.NewTail(wire.MaxStepTextBytes)}
}

// Say adds a chunk to the agent's message or thought. A secret may be split between chunks.
func (r *Recorder) Say(kind wire.StepKind, chunk string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if kind != r.message.kind {
		r.endMessage()
		r.message = message{kind: kind, filter: r.secrets.Filter(writerFunc(r.extendMessage))}
	}
	for ; chunk != ""; chunk = chunk[min(len(chunk), pieceBytes):] {
		_, _ = r.message.filter.Write([]byte(chunk[:min(len(chunk), pieceBytes)]))
	}
}

// EndMessage makes the next chunk start a step of its own.
func (r *Recorder) EndMessage() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.endMessage()
}

// LastMessage returns what the agent said last.
func (r *Recorder) LastMessage() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.said.String()
}

func (r *Recorder) extendMessage(text []byte) {
	m := &r.message
	if len(text) == 0 || m.id == "" && strings.TrimSpace(string(text)) == "" {
		return
	}
	if m.id == "" && m.kind == wire.StepMessage {
		r.said = output.NewTail(wire.MaxStepTextBytes)
	}
	if m.id != "" && m.size+len(text) > wire.MaxStepTextBytes {
		r.completeMessage()
	}
	if m.id == "" {
		m.id, m.size = r.newID(), 0
	}
	m.size += len(text)
	r.unsent.add(wire.StepChange{ID: m.id, Kind: m.kind, Append: string(text), Status: wire.StepInProgress})
	if m.kind == wire.StepMessage {
		_, _ = r.said.Write(text)
	}
	if m.kind == wire.StepMessage && r.log != nil {
		_, _ = r.log.Write(text)
	}
}

func (r *Recorder) completeMessage() {
	if r.message.id != "" {
		r.unsent.add(wire.StepChange{ID: r.message.id, Status: wire.StepCompleted})
		r.message.id = ""
	}
}

func (r *Recorder) endMessage() {
	if r.message.kind == "" {
		return
	}
	_ = r.message.filter.Close()
	r.completeMessage()
	if r.log != nil {
		r.log.EndLine()
	}
	r.message = message{}
}

// Plan replaces the agent's to-do list.
func (r *Recorder) Plan(items []wire.Todo) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(items) == 0 {
		return
	}
	status := wire.StepCompleted
	for _, item := range items {
		if item.Status != wire.StepCompleted {
			status = wire.StepInProgress
		}
	}
	r.endMessage()
	r.unsent.add(r.clean(wire.StepChange{ID: planID, Kind: wire.StepPlan, Status: status, StepDetail: wire.StepDetail{Items: items}}))
}

// Add records a whole step, and returns it as it is shown, with its id.
func (r *Recorder) Add(step wire.StepChange) wire.StepChange {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.endMessage()
	step.ID = r.newID()
	step = r.clean(step)
	r.unsent.add(step)
	return step
}

// Withdraw closes a request for permission that has no answer.
func (r *Recorder) Withdraw(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unsent.add(wire.StepChange{ID: id, Kind: wire.StepPermission, Status: wire.StepFailed})
}

// Ready gets a value when there may be something to Take.
func (r *Recorder) Ready() <-chan struct{} { return r.unsent.ready }

// Take removes the oldest changes, as many as one report can hold.
func (r *Recorder) Take() []wire.StepChange {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.unsent.take()
}

func (r *Recorder) newID() string {
	r.count++
	return "s" + strconv.Itoa(r.count)
}

type writerFunc func([]byte)

func (f writerFunc) Write(data []byte) (int, error) {
	f(data)
	return len(data), nil
}
