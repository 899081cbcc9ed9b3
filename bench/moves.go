package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const clients = 16

// drag returns the request that drops a random card after another. The last four cards, one in each column, stay
// where they are, so that the cards cannot all drift into one column.
func (b board) drag(random *rand.Rand) (path, body string) {
	const anchors = 4
	card := random.IntN(len(b.tasks) - anchors)
	neighbour := (card + 1 + random.IntN(len(b.tasks)-1)) % len(b.tasks)
	return "/api/v1/tasks/" + b.tasks[card] + "/move", `{"after":"` + b.tasks[neighbour] + `"}`
}

func (r *rig) move(ctx context.Context, b board, random *rand.Rand) error {
	path, body := b.drag(random)
	return r.request(ctx, http.MethodPost, r.url+path, []byte(body), nil)
}

func oneMove(ctx context.Context, r *rig, p plan) (result, error) {
	b, err := r.newBoard(ctx, 1000)
	if err != nil {
		return result{}, err
	}
	random := rand.New(rand.NewPCG(4, 1))
	return p.atMost(3, "one client's move", p.medianOf(func() error { return r.move(ctx, b, random) }),
		"for a bare UPDATE", p.medianOf(func() error { return r.bareUpdate(ctx, random) }))
}

func moveInALargePlan(ctx context.Context, r *rig, p plan) (result, error) {
	random := rand.New(rand.NewPCG(1, 1))
	return againstASmallPlan(ctx, r, p, 1.5, "a move", func(b board) (time.Duration, error) {
		return timed(func() error { return r.move(ctx, b, random) })
	})
}

func movesOnOnePlan(ctx context.Context, r *rig, p plan) (result, error) {
	return movesOn(ctx, r, p, 1, "moves, 16 clients on one plan")
}

func movesOnSixteenPlans(ctx context.Context, r *rig, p plan) (result, error) {
	return movesOn(ctx, r, p, clients, "moves, 16 clients on 16 plans")
}

func movesOn(ctx context.Context, r *rig, p plan, plans int, what string) (_ result, err error) {
	boards := make([]board, plans)
	for i := range boards {
		if boards[i], err = r.newBoard(ctx, 1000); err != nil {
			return result{}, err
		}
	}
	return againstPgbench(ctx, r, p, 0.20, what, dragging(boards...))
}

// againstPgbench returns the row of a load of writes, whose rate must be a share of pgbench's.
func againstPgbench(ctx context.Context, r *rig, p plan, share float64, what string, writes load) (result, error) {
	if err := r.settle(ctx); err != nil {
		return result{}, err
	}
	figure, baseline, ratio, err := p.compare(func() (float64, error) {
		rate, err := r.saturate(r.url, p.turn, writes)
		return rate, errors.Join(err, r.indexed(ctx)) // so that no work is left over for pgbench's turn
	}, func() (float64, error) { return r.pgbench(ctx, p.turn) })
	return result{
		what: what, figure: fmt.Sprintf("%.0f/s", figure), baseline: fmt.Sprintf("%.0f/s by pgbench", baseline),
		ratio: fmt.Sprintf("%.3f", ratio), target: fmt.Sprintf("%.2f or more", share), met: ratio >= share,
	}, err
}

var streams atomic.Uint64 // so that no turn repeats another's moves, which would find their cards in place

// A load gives each client its next request.
type load func(client int, random *rand.Rand) (route, body string)

// dragging is the load of moves on some boards, each with its share of the clients.
func dragging(boards ...board) load {
	return func(client int, random *rand.Rand) (route, body string) {
		path, body := boards[client%len(boards)].drag(random)
		return "POST " + path, body
	}
}

// saturate has every client send requests to a server as fast as it can for a while, and returns the answers a second.
func (r *rig) saturate(url string, turn time.Duration, next load) (float64, error) {
	var running errgroup.Group
	var actions atomic.Int64
	began := time.Now()
	for client := range clients {
		random := rand.New(rand.NewPCG(2, streams.Add(1)))
		running.Go(func() error {
			c, err := r.connect(url, turn+time.Minute)
			if err != nil {
				return err
			}
			defer c.Close()
			for ; err == nil && time.Since(began) < turn; actions.Add(1) {
				err = c.send(next(client, random))
			}
			return err
		})
	}
	err := running.Wait()
	return float64(actions.Load()) / time.Since(began).Seconds(), err
}

func quietPlanBesideABusyOne(ctx context.Context, r *rig, p plan) (result, error) {
	quiet, err := r.newBoard(ctx, 100)
	if err != nil {
		return result{}, err
	}
	busy, err := r.newBoard(ctx, 1000)
	if err != nil {
		return result{}, err
	}
	random := rand.New(rand.NewPCG(5, 1))
	beside := func(url string, next load) func() (float64, error) {
		return func() (float64, error) {
			var loading errgroup.Group
			loading.Go(func() error { _, err := r.saturate(url, p.turn, next); return err })
			p99, err := p.quantileTime(0.99, func() (time.Duration, error) {
				return timed(func() error { return r.move(ctx, quiet, random) })
			})()
			return p99, errors.Join(err, loading.Wait())
		}
	}
	return p.atMost(3, "a quiet plan's move beside a saturated one, p99",
		beside(r.url, dragging(busy)),
		"beside bare UPDATEs", beside(r.bareURL, func(_ int, random *rand.Rand) (route, body string) { return "POST " + updatePath(random), "" }))
}
