package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/planboard-dev/planboard/wire"
)

const waitingAgents = 1000

// writeBesideWaitingAgents renames cards in a plan that has nothing ready.
func writeBesideWaitingAgents(ctx context.Context, r *rig, p plan) (result, error) {
	var plan wire.Plan
	if err := r.post(ctx, "/plans", wire.NewPlan{Name: "bench"}, &plan); err != nil {
		return result{}, err
	}
	var card wire.Task
	inBacklog := wire.TaskFields{Title: wire.Set("Some day"), Status: wire.Set("backlog")}
	if err := r.post(ctx, "/plans/"+plan.ID+"/tasks", inBacklog, &card); err != nil {
		return result{}, err
	}
	renames := 0
	rename := p.medianOf(func() error {
		renames++
		return r.call(ctx, http.MethodPatch, "/tasks/"+card.ID, wire.TaskFields{Title: wire.Set(fmt.Sprint("Name ", renames))}, nil)
	})
	rounds := 0
	return p.atMost(1.5, "a write with 1,000 agents waiting to claim", func() (float64, error) {
		rounds++
		sendHome, err := r.startWaiting(ctx, plan.ID, fmt.Sprintf("idle-%s-%d-", plan.ID, rounds))
		if err != nil {
			return 0, errors.Join(err, sendHome())
		}
		took, err := rename()
		return took, errors.Join(err, sendHome())
	}, "with none", rename)
}

// startWaiting has agents wait for work that never comes. Their names begin with a prefix that none has had.
func (r *rig) startWaiting(ctx context.Context, planID, prefix string) (sendHome func() error, err error) {
	waiting, stop := context.WithCancel(ctx)
	agents, waiting := errgroup.WithContext(waiting)
	sendHome = func() error {
		stop()
		defer time.Sleep(500 * time.Millisecond) // for the server to close their connections
		return agents.Wait()
	}
	for i := range waitingAgents {
		agents.Go(func() error {
			_, err := r.importer().Claim(waiting, planID, wire.Claim{Agent: fmt.Sprint(prefix, i), WaitS: 300})
			if waiting.Err() == nil {
				return errors.Join(errors.New("a claim did not go on waiting"), err)
			}
			return nil
		})
	}
	for seen := 0; seen < waitingAgents && err == nil; time.Sleep(100 * time.Millisecond) {
		_, err = r.db.Find(waiting, &seen, `SELECT count(*) FROM agents WHERE starts_with(name, $1)`, prefix)
	}
	time.Sleep(time.Second) // for the last of them to find nothing
	return sendHome, err
}

// moveDuringAnImport takes its samples for as long as the import lasts, and its baseline's for one turn.
func moveDuringAnImport(ctx context.Context, r *rig, p plan) (result, error) {
	b, err := r.newBoard(ctx, 1000)
	if err != nil {
		return result{}, err
	}
	random, file := rand.New(rand.NewPCG(7, 1)), sheetOf(largeImport, 100)
	move := func() (time.Duration, error) { return timed(func() error { return r.move(ctx, b, random) }) }
	during := func() (float64, error) {
		imported := make(chan struct{})
		var mover errgroup.Group
		var times []float64
		mover.Go(func() error {
			for {
				took, err := move()
				times = append(times, took.Seconds()*1000)
				select {
				case <-imported:
					return err
				default:
				}
				if err != nil {
					return err
				}
			}
		})
		stopMoving := sync.OnceValue(func() error {
			close(imported)
			return mover.Wait()
		})
		_, err := r.importTime(ctx, file, func(string) error { return stopMoving() })
		if err := cmp.Or(err, stopMoving()); err != nil {
			return 0, err
		}
		return quantile(0.99, times), r.settle(ctx)
	}
	return p.atMost(3, "a move in another plan during an import of 100,000 cards, p99", during, "with none", p.quantileTime(0.99, move))
}
