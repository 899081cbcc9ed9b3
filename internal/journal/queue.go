package journal

import (
	"context"
	"hash/maphash"
	"slices"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
)

const (
	maxWaiting = 2048 // writes queued for one plan on one server
	maxGroup   = 64   // writes in one transaction
)

type write struct {
	ctx    context.Context
	planID string
	by     auth.Actor
	hint   any
	run    func(tx *Tx) error
	err    error
	done   chan struct{}
}

// A line is a queue of writes, which one goroutine serves on one connection. A plan's own line waits for
// the plan's lock. A shared line takes quick writes to many plans, so that they too share a commit,
// and waits for no lock.
type line struct {
	planID string // or "" for a shared line
	lane   uint64 // which shared line
}

func (l line) shared() bool { return l.planID == "" }

// queues holds the writes that wait in each line that is being served.
type queues struct {
	lanes uint64
	seed  maphash.Seed

	mu      sync.Mutex
	waiting map[line][]*write
}

// join puts a write in line. If nobody is serving that line, its caller now must.
func (q *queues) join(w *write, mayShare bool) (_ line, first bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	l, shared := line{planID: w.planID}, line{lane: maphash.String(q.seed, w.planID) % q.lanes}
	// A shared line stays short, so a plan with a flood of writes soon has its own, and delays no other.
	if _, busy := q.waiting[l]; mayShare && !busy && len(q.waiting[shared]) < maxGroup {
		l = shared
	}
	queue, served := q.waiting[l]
	if len(queue) >= maxWaiting {
		finish(fault.TooFast(time.Second, "busy", "too many writes are waiting for this plan; try again in a moment"), w)
		return l, false
	}
	q.waiting[l] = append(queue, w)
	return l, !served
}

// take removes the first writes of a line that are wanted, up to a limit.
func (q *queues) take(l line, limit int, wanted func(*write) bool) (taken []*write) {
	q.mu.Lock()
	defer q.mu.Unlock()
	queue, passed := q.waiting[l], []*write(nil)
	for ; len(queue) > 0 && len(taken) < limit; queue = queue[1:] {
		if wanted(queue[0]) {
			taken = append(taken, queue[0])
		} else {
			passed = append(passed, queue[0])
		}
		queue[0] = nil
	}
	q.waiting[l] = slices.Insert(queue, 0, passed...)
	return taken
}

func anyWrite(*write) bool { return true }

// putBack returns writes to the head of their line.
func (q *queues) putBack(l line, writes []*write) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting[l] = slices.Insert(q.waiting[l], 0, writes...)
}

// retire forgets a line if it is empty.
func (q *queues) retire(l line) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting[l]) > 0 {
		return false
	}
	delete(q.waiting, l)
	return true
}

// finish answers writes whose transaction ended with err. If it committed, each has its own outcome.
func finish(err error, writes ...*write) {
	for _, w := range writes {
		if err != nil {
			w.err = err
		}
		close(w.done)
	}
}
