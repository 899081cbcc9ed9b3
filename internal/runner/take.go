package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/wire"
)

// queue is one plan's cards to work on, to review, to answer for, to update or to land.
type queue struct {
	plan   wire.Plan
	client *client.Client
	kind   wire.RunKind
	// wholes lets a claim for an update take the whole of a feature instead. That has a slot of its own, so no update waits for it.
	wholes bool
}

// pool is the kind of run whose slots the queue uses. Work and reviews share --concurrency.
func (q queue) pool() wire.RunKind {
	if q.kind == wire.RunReview {
		return wire.RunWork
	}
	return q.kind
}

// takeCards claims from the queues, and returns once all its runs are over.
func (r *runner) takeCards(ctx context.Context, queues []queue) error {
	ctx, handBack := context.WithCancel(ctx)
	defer handBack()
	claiming, stopClaims := context.WithCancel(ctx)
	defer stopClaims()
	if r.Supervision.Retired() || isClosed(r.Stopping) { // not even a first claim
		stopClaims()
	}
	go func() {
		select {
		case <-r.Supervision.Retiring:
			stopClaims()
		case <-ctx.Done():
		}
	}()
	go func() {
		select {
		case <-r.Stopping:
			stopClaims()
			r.console.Printf("taking no more cards, and waiting up to %v for those in hand; signal again to hand them back", r.DrainTimeout)
			time.AfterFunc(r.DrainTimeout, handBack)
		case <-ctx.Done():
		}
	}()

	// A claim that waits for one kind must not hold up the other.
	lanes := map[wire.RunKind][]queue{}
	for _, q := range queues {
		lane := q.pool()
		if r.Brief() {
			lane = ""
		}
		lanes[lane] = append(lanes[lane], q)
	}
	var runs sync.WaitGroup
	doneClaiming := r.Supervision.Tally.claims(r)
	takers, claiming := errgroup.WithContext(claiming)
	for _, lane := range lanes {
		takers.Go(func() error {
			return r.take(claiming, lane, func(work func(context.Context)) { runs.Go(func() { work(ctx) }) })
		})
	}
	err := takers.Wait()
	if err != nil {
		handBack()
	}
	doneClaiming()
	close(r.claimsOver)
	runs.Wait()
	return err
}

// slots is how many runs of a kind may be open now.
func (r *runner) slots(kind wire.RunKind) int {
	if !kind.CallsModel() {
		return len(r.repos)
	}
	if kind == wire.RunAnswer { // a question does not wait for a long card
		return r.pause.allows(1)
	}
	return r.pause.allows(r.Concurrency)
}

// take claims from each queue in turn, whenever it has a slot for that kind, and has start run what it gets.
func (r *runner) take(ctx context.Context, queues []queue, start func(func(context.Context))) error {
	open, over := map[wire.RunKind]int{}, make(chan wire.RunKind, r.Concurrency+2*len(r.repos)+2)
	empty := 0 // claims in a row that found nothing, since a run last ended
	for turn := 0; ctx.Err() == nil; turn++ {
		for len(over) > 0 {
			open[<-over]--
			empty = 0
		}
		free := slices.DeleteFunc(slices.Clone(queues), func(q queue) bool {
			return open[q.pool()] >= r.Supervision.Tally.leaves(r, q.pool(), r.slots(q.pool())) || !r.serves(q)
		})
		if len(free) == 0 || r.Brief() && empty >= len(free) {
			// A run that is still open may yet make more cards ready.
			if r.Brief() && !slices.ContainsFunc(wire.RunKinds, func(kind wire.RunKind) bool { return open[kind] > 0 }) {
				return r.nothingLeft()
			}
			select {
			case kind := <-over:
				open[kind]--
			case <-time.After(time.Second):
			case <-ctx.Done():
			}
			empty = 0
			continue
		}
		q, wait := free[turn%len(free)], time.Duration(0)
		if !r.Brief() && empty >= len(free)-1 {
			wait = claimWait / time.Duration(len(free))
		}
		q.wholes = q.kind == wire.RunUpdate && open[wire.RunWhole] == 0 && !r.Once
		claimed, asked, err := r.claim(ctx, q, wait)
		switch {
		case client.Code(err) == "plan_archived" && slices.ContainsFunc(queues, func(other queue) bool { return other.plan.ID != q.plan.ID }):
			r.console.Printf("%q is archived, so it is no longer served", q.plan.Name)
			queues = slices.DeleteFunc(queues, func(other queue) bool { return other.plan.ID == q.plan.ID })
		case err != nil:
			return fmt.Errorf("claim a card: %w", err)
		case claimed == nil:
			empty++
		default:
			pool := queue{kind: claimed.Run.Kind}.pool()
			open[pool]++
			empty = 0
			done := r.Supervision.Tally.holds(r, claimed)
			start(func(ctx context.Context) {
				r.work(ctx, q.client, *claimed, asked)
				done()
				over <- pool
			})
			if r.Once {
				return nil
			}
		}
	}
	return nil
}

func (r *runner) nothingLeft() error {
	if why := r.pause.reason(); why != "" {
		return errors.New("the runner stopped taking cards: " + OneLine(why))
	}
	r.console.Print("no card is ready; `planboard diagnostics` says why any are waiting")
	return nil
}
