package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

// Before an outlook is timed, the agents finish finishedCards, and leave cardsInReview more for a verdict.
const finishedCards, cardsInReview = 200, 5

func outlookOfALargePlan(ctx context.Context, r *rig, p plan) (result, error) {
	l, err := r.newPlanWithHistory(ctx, 5000)
	if err != nil {
		return result{}, err
	}
	search := func() (float64, error) {
		took, err := timed(func() error { _, err := l.search(ctx, r, time.Second); return err })
		return 1000 * took.Seconds(), err
	}
	return p.atMost(1, "the outlook for 5,000 open cards", l.outlookTime(ctx, r), "for a search of 1 s", search)
}

func outlookGrowth(ctx context.Context, r *rig, p plan) (result, error) {
	large, err := r.newPlanWithHistory(ctx, 5000)
	if err != nil {
		return result{}, err
	}
	small, err := r.newPlanWithHistory(ctx, 500)
	if err != nil {
		return result{}, err
	}
	return p.atMost(12, "the outlook for 5,000 open cards", large.outlookTime(ctx, r), "for 500", small.outlookTime(ctx, r))
}

func (l largePlan) outlookTime(ctx context.Context, r *rig) func() (float64, error) {
	return func() (float64, error) {
		var o wire.Outlook
		took, err := timed(func() error { return r.call(ctx, http.MethodGet, "/plans/"+l.id+"/outlook", nil, &o) })
		if err == nil && (o.Finish.P85 == nil || o.Cards != len(l.Jobs)+cardsInReview) {
			err = fmt.Errorf("the outlook covers %d cards, with the notes %q", o.Cards, o.Notes)
		}
		return 1000 * took.Seconds(), err
	}
}

func (r *rig) newPlanWithHistory(ctx context.Context, open int) (largePlan, error) {
	l, err := r.newLargePlan(ctx, open)
	if err == nil {
		err = r.post(ctx, "/plans/"+l.id+"/columns", wire.NewColumn{Name: "review", Before: "done"}, nil)
	}
	var token wire.Token // nobody approves their own work
	if err == nil {
		err = r.post(ctx, "/tokens", wire.NewToken{Name: "reviewer of " + l.id, Role: wire.RoleAdmin}, &token)
	}
	reviewer := &rig{url: r.url, http: r.http, token: token.Token}
	for n := 0; err == nil && n < finishedCards+cardsInReview; n++ {
		var id string
		if id, err = r.workOnACard(ctx, l.id, l.agents[n%len(l.agents)]); err == nil && n < finishedCards {
			err = reviewer.post(ctx, "/tasks/"+id+"/approve", wire.ReviewComment{}, nil)
		}
	}
	if err != nil {
		return l, err
	}
	return l, r.settle(ctx)
}

func (r *rig) workOnACard(ctx context.Context, planID, agent string) (id string, _ error) {
	var card wire.Task
	fields := wire.TaskFields{Title: wire.Set("Earlier work"), Status: wire.Set("todo"), NeedsReview: wire.Set(true)}
	if err := r.post(ctx, "/plans/"+planID+"/tasks", fields, &card); err != nil {
		return "", err
	}
	var claimed wire.Claimed
	if err := r.post(ctx, "/plans/"+planID+"/claim", wire.Claim{Agent: agent, TaskID: card.ID}, &claimed); err != nil {
		return "", err
	}
	done := wire.Completion{Handoff: wire.Handoff{Usage: wire.Usage{CostUSD: new(1.5)}}}
	return card.ID, r.post(ctx, "/runs/"+claimed.Run.ID+"/complete", done, nil)
}
