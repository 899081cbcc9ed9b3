package runs

import (
	"context"
	"slices"
	"sync"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/wire"
)

// A claimer is a worker, with the kind of run that it asks for.
type claimer struct {
	board.Worker
	kind wire.RunKind
}

// A room holds the claims that wait for one plan on this server. They sleep, with no connection, until the room's
// dispatcher calls them.
type room struct {
	planID string
	// ctx ends when the last claim leaves, or with the error that all of them are to get.
	ctx   context.Context
	close context.CancelCauseFunc
	// stirred tells the dispatcher that a claim has come, or has used its call, or has left without using it.
	stirred chan struct{}

	mu   sync.Mutex
	line []*waiter // in the order that they came
}

// A waiter is one claim in a room.
type waiter struct {
	room *room
	// call brings it its turn to try, with the capabilities that it has now.
	call chan board.Worker
	// called is true from then until it has tried. The room's lock guards it.
	called bool

	// The rest is the dispatcher's.
	claimer
	calledAt int64 // the plan's seq at its last call, or 0
}

// rooms holds the room of each plan that has a waiting claim.
type rooms struct {
	mu     sync.Mutex
	byPlan map[string]*room
}

// enter puts a claim last in line. It must leave again.
func (s *Service) enter(planID string, c claimer) *waiter {
	s.rooms.mu.Lock()
	defer s.rooms.mu.Unlock()
	r := s.rooms.byPlan[planID]
	if r == nil || r.ctx.Err() != nil {
		r = &room{planID: planID, stirred: make(chan struct{}, 1)}
		r.ctx, r.close = context.WithCancelCause(context.Background())
		s.rooms.byPlan[planID] = r
		go func() { r.close(panics.Catch(func() error { return s.dispatch(r) })) }()
	}
	w := &waiter{room: r, call: make(chan board.Worker, 1), claimer: c}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.line = append(r.line, w)
	signal(r.stirred)
	return w
}

func (s *Service) leave(w *waiter) {
	s.rooms.mu.Lock()
	defer s.rooms.mu.Unlock()
	r := w.room
	r.mu.Lock()
	defer r.mu.Unlock()
	r.line = slices.DeleteFunc(r.line, func(other *waiter) bool { return other == w })
	if w.called { // it may have taken another task than was meant for it, or none
		signal(r.stirred)
	}
	w.called = true // so that a call which is being decided goes to another
	if len(r.line) > 0 {
		return
	}
	r.close(nil)
	if s.rooms.byPlan[r.planID] == r {
		delete(s.rooms.byPlan, r.planID)
	}
}

// sitDown has a claim that was called in vain wait on, in its old place.
func (r *room) sitDown(w *waiter) {
	r.mu.Lock()
	defer r.mu.Unlock()
	w.called = false
	signal(r.stirred)
}

// waiters returns the claims that have been called and are yet to try, and those that sleep.
func (r *room) waiters() (called, asleep []*waiter) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, w := range r.line {
		if w.called {
			called = append(called, w)
		} else {
			asleep = append(asleep, w)
		}
	}
	return called, asleep
}

// wake calls a claim that was asleep. If it has left since, the dispatcher looks again.
func (r *room) wake(w *waiter) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if w.called {
		signal(r.stirred)
		return
	}
	w.called = true
	w.call <- w.Worker
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
