package journal

import (
	"context"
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
	run    func(tx *Tx) error
	reads  any
	manner manner
	err    error
	done   chan struct{}
}

// manner is how a write gets on with the others of its plan.
type manner struct {
	long       bool // it shares no transaction
	skipLocked bool // if it is first in the queue and the plan is locked, it is dropped
}

// queues holds the writes that wait for each plan. One goroutine serves a plan's queue, on one connection.
type queues struct {
	mu      sync.Mutex
	waiting map[string][]*write // a plan is here for as long as it is being served
}

// join queues a write. If nobody is serving its plan, the caller now must.
func (q *queues) join(w *write) (first bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	queue, served := q.waiting[w.planID]
	if len(queue) >= maxWaiting {
		finish(fault.TooFast(time.Second, "busy", "too many writes are waiting for this plan; try again in a moment"), w)
		return false
	}
	q.waiting[w.planID] = append(queue, w)
	return !served
}

// take removes the first writes of a plan's queue, up to a limit.
func (q *queues) take(planID string, limit int) []*write {
	q.mu.Lock()
	defer q.mu.Unlock()
	queue := q.waiting[planID]
	n := min(limit, len(queue))
	taken := slices.Clone(queue[:n])
	clear(queue[:n])
	q.waiting[planID] = queue[n:]
	return taken
}

// putBack returns writes to the head of their plan's queue.
func (q *queues) putBack(planID string, writes []*write) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting[planID] = slices.Insert(q.waiting[planID], 0, writes...)
}

// retire forgets a plan's queue if it is empty.
func (q *queues) retire(planID string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting[planID]) > 0 {
		return false
	}
	delete(q.waiting, planID)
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
