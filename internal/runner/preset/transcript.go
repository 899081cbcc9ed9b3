package preset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/runner/steps"
	"github.com/planboard-dev/planboard/wire"
)

// maxLineBytes bounds the memory that one event takes.
const maxLineBytes = 4 << 20

// Transcript turns a program's lines of JSON into text and steps for a person, and adds up its usage. A line that it
// cannot read is passed on as it is.
type Transcript struct {
	preset  *Preset
	to      io.Writer
	steps   *steps.Recorder
	line    []byte
	tooLong bool

	mu    sync.Mutex
	usage wire.Usage // of this turn
	// counted has the latest messages whose tokens are in usage, for a program that repeats them.
	counted []string
	// unsettled means that the program has begun on work for which it has yet to give its figures.
	unsettled bool
	heard     time.Time // when it last printed, or was started
	tools     int       // how many it may be running
	failure   Failure
	session   session
}

// Failure is the error with which a program ended its session, if it did.
type Failure struct {
	Text string
	// Refused means that its provider would serve no card: for its key, its quota, its model or an overload.
	Refused bool
	// Advice is for a refusal that came before any provider was asked.
	Advice string
}

// statusOverloaded is Anthropic's own.
const statusOverloaded = 529

// isRefusal reports whether a provider's status is about the account, the model or the provider, and not the card.
func isRefusal(status int) bool {
	return slices.Contains([]int{
		http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusNotFound, http.StatusTooManyRequests,
		http.StatusServiceUnavailable, statusOverloaded,
	}, status)
}

// Transcript returns a Transcript that writes to a log, and records steps.
func (p *Preset) Transcript(to io.Writer, record *steps.Recorder) *Transcript {
	return &Transcript{preset: p, to: to, steps: record}
}

func (t *Transcript) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if t.tooLong = t.tooLong || len(t.line)+len(piece) > maxLineBytes; !t.tooLong {
			t.line = append(t.line, piece...)
		}
		if piece[len(piece)-1] == '\n' {
			t.endLine()
		}
	}
	return len(data), nil
}

// Close reads a last line that had no ending.
func (t *Transcript) Close() error {
	t.endLine()
	return nil
}

// Silence returns how long the program has printed nothing, and whether one of its tools may be why.
func (t *Transcript) Silence() (length time.Duration, inTool bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return time.Since(t.heard), t.tools > 0
}

// Usage returns the totals so far.
func (t *Transcript) Usage() wire.Usage {
	t.mu.Lock()
	defer t.mu.Unlock()
	return sum(t.session.earlierTurns, t.turnUsage())
}

// Failure is read from the program's own events, never from what a model or a tool has said.
func (t *Transcript) Failure() Failure {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.failure
}

func (t *Transcript) fail(text string, refused bool) {
	t.failure = Failure{Text: strings.TrimSpace(text), Refused: refused}
	t.say("error: ", t.failure.Text)
}

func (t *Transcript) endLine() {
	defer t.announce()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.heard = time.Now()
	var event struct{ Type string }
	if t.tooLong {
		t.say("", fmt.Sprintf("[planboard] An event of over %d MB is left out.", maxLineBytes>>20))
	} else if json.Unmarshal(t.line, &event) != nil || event.Type == "" || t.preset.read(t, t.line) != nil {
		t.say("", string(t.line))
	}
	t.line, t.tooLong = t.line[:0], false
}

// say shortens nothing, since half a secret would not be recognised.
func (t *Transcript) say(prefix, text string) {
	if text = strings.TrimRight(text, "\r\n "); text != "" {
		fmt.Fprintf(t.to, "%s%s\n", prefix, text)
	}
}

// call shows the use of a tool by the argument that says most.
func (t *Transcript) call(tool string, input json.RawMessage) {
	t.say("> ", tool+" "+cmp.Or(readInput(input).subject(), string(input)))
}
