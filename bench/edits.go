package main

import (
	"context"
	"fmt"
	"math/rand/v2"
)

// rename returns the request that gives a random card another title.
func (b board) rename(random *rand.Rand) (route, body string) {
	return "PATCH /api/v1/tasks/" + b.tasks[random.IntN(len(b.tasks))], newTitle(random)
}

func newTitle(random *rand.Rand) string {
	return fmt.Sprintf(`{"title":"Card number %d"}`, random.IntN(1e9))
}

func createsOnOnePlan(ctx context.Context, r *rig, p plan) (result, error) {
	b, err := r.newBoard(ctx, 1000)
	if err != nil {
		return result{}, err
	}
	return againstPgbench(ctx, r, p, 0.15, "creates, 16 clients on one plan", func(_ int, random *rand.Rand) (route, body string) {
		return "POST /api/v1/plans/" + b.id + "/tasks", newTitle(random)
	})
}

func editsOnOnePlan(ctx context.Context, r *rig, p plan) (result, error) {
	b, err := r.newBoard(ctx, 1000)
	if err != nil {
		return result{}, err
	}
	return againstPgbench(ctx, r, p, 0.15, "edits, 16 clients on one plan", func(_ int, random *rand.Rand) (route, body string) {
		return b.rename(random)
	})
}
