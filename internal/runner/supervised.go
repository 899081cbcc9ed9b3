package runner

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/wire"
)

// Supervision is what a runner gets when it shares its process with others. The zero value is none.
type Supervision struct {
	Watchdog *process.Watchdog
	// Retiring is closed to have the runner take no more cards, and finish those that it holds however long that takes.
	Retiring <-chan struct{}
	// HasSuccessor reports whether it has retired for another runner of the same agent, which goes on.
	HasSuccessor func() bool
	Tally        *Tally
}

func (s Supervision) succeeded() bool { return s.HasSuccessor != nil && s.HasSuccessor() }

// Retired reports whether Retiring is closed.
func (s Supervision) Retired() bool { return isClosed(s.Retiring) }

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// A Tally knows what one agent is doing. New settings give the agent a new runner, while the old one finishes its runs.
// Between them they then keep to its concurrency. A nil Tally knows nothing.
type Tally struct {
	signingOn sync.Mutex

	mu sync.Mutex
	// claiming holds the runners that take cards, oldest first. Only the first may.
	claiming []*runner
	runs     map[string]heldRun // by id
}

type heldRun struct {
	by     *runner
	kind   wire.RunKind
	number int
}

func (t *Tally) locked(do func()) {
	if t != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		do()
	}
}

// signsOn waits until no other runner of the agent is signing on, and keeps them from it until done is first called.
func (t *Tally) signsOn() (done func()) {
	if t == nil {
		return func() {}
	}
	t.signingOn.Lock()
	return sync.OnceFunc(t.signingOn.Unlock)
}

// claims notes that a runner takes cards, until done is called.
func (t *Tally) claims(r *runner) (done func()) {
	t.locked(func() { t.claiming = append(t.claiming, r) })
	return func() {
		t.locked(func() { t.claiming = slices.DeleteFunc(t.claiming, func(other *runner) bool { return other == r }) })
	}
}

// holds notes a run, until done is called.
func (t *Tally) holds(r *runner, claimed *wire.Claimed) (done func()) {
	t.locked(func() {
		if t.runs == nil {
			t.runs = map[string]heldRun{}
		}
		t.runs[claimed.Run.ID] = heldRun{r, claimed.Run.Kind, claimed.Task.Number}
	})
	return func() { t.locked(func() { delete(t.runs, claimed.Run.ID) }) }
}

// leaves returns how many of its slots in a pool the agent's earlier runners leave to this one.
func (t *Tally) leaves(r *runner, pool wire.RunKind, slots int) int {
	t.locked(func() {
		if t.claiming[0] != r {
			slots = 0
		}
		for _, run := range t.runs {
			if run.by != r && (queue{kind: run.kind}).pool() == pool {
				slots--
			}
		}
	})
	return slots
}

var doings = map[wire.RunKind]string{
	wire.RunWork: "working on", wire.RunReview: "reviewing", wire.RunLand: "landing", wire.RunAnswer: "answering on", wire.RunUpdate: "updating",
	wire.RunWhole: "checking the feature of",
}

// Doing says what the agent is doing, such as "working on #3, landing #1". It is "" if it has no runner and no run.
func (t *Tally) Doing() string {
	var parts []string
	t.locked(func() {
		for _, run := range slices.SortedFunc(maps.Values(t.runs), func(a, b heldRun) int { return a.number - b.number }) {
			parts = append(parts, fmt.Sprintf("%s #%d", doings[run.kind], run.number))
		}
		if len(t.claiming) == 0 {
			return
		}
		if why := t.claiming[0].pause.reason(); why != "" {
			parts = append(parts, "paused: "+OneLine(t.claiming[0].secrets.Text(why, 1000)))
		}
		if len(parts) == 0 {
			parts = []string{"idle"}
		}
	})
	return strings.Join(parts, ", ")
}
