// Package demo adds an example plan, through the same operations as any caller. All its data is fictional.
package demo

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// PlanName is the example plan's name.
const PlanName = "Demo: recipe app launch (fictional)"

const (
	coder  = "demo-coder"
	writer = "demo-writer"
)

// Add makes the example plan as admin, unless there is one.
func Add(ctx context.Context, a *app.App, admin auth.Actor) error {
	if found, err := exists(ctx, a, admin); found || err != nil {
		return err
	}
	plan, err := a.Plans.Create(ctx, admin, wire.NewPlan{
		Name:        PlanName,
		Description: "An example to look around in. The product, its team and its agents are made up. Archive it when you are done.",
		Columns: []wire.ColumnSpec{
			{Name: "Backlog"}, {Name: "To do"}, {Name: "In progress", WIPLimit: wire.Set(4)}, {Name: "Review"}, {Name: "Done"},
		},
	})
	if err != nil {
		return err
	}
	for _, milestone := range milestones(plan.CreatedAt) {
		if _, err := a.Milestones.Create(ctx, admin, plan.ID, milestone); err != nil {
			return err
		}
	}
	batch := cards(plan.CreatedAt)
	made, err := a.Tasks.CreateBatch(ctx, admin, plan.ID, wire.Batch{Tasks: batch})
	if err != nil {
		return err
	}
	for _, turn := range turns {
		i := slices.IndexFunc(batch, func(task wire.BatchTask) bool { return task.Key == turn.key })
		if err := turn.play(ctx, a, admin, made.Items[i]); err != nil {
			return err
		}
	}
	if err := addFeature(ctx, a, admin, plan.ID); err != nil {
		return err
	}
	return addPast(ctx, a, admin, plan)
}

func exists(ctx context.Context, a *app.App, admin auth.Actor) (bool, error) {
	for paging := (wire.Paging{}); ; {
		page, err := a.Plans.List(ctx, admin, wire.ArchivedNo, paging)
		found := slices.ContainsFunc(page.Items, func(plan wire.Plan) bool { return plan.Name == PlanName })
		if found || err != nil || page.Next == "" {
			return found, err
		}
		paging.Cursor = page.Next
	}
}

// turn is something that an agent does to a card, so that the plan has a history.
type turn struct{ agent, key, status, comment string }

var turns = []turn{
	{coder, "import", "Review", "Imports work for the 40 sample pages. Two sites hide their quantities in images, so I skip those and say why."},
	{coder, "search", "In progress", "Started. The index is built; ranking by how many ingredients you already have comes next."},
	{writer, "help", "In progress", "Drafted 3 of the 5 pages. The one on sharing lists has to wait for the feature."},
}

func (t turn) play(ctx context.Context, a *app.App, admin auth.Actor, task wire.Task) error {
	return asAgent(ctx, a, admin, t.agent, task.PlanID, func(agent auth.Actor) error {
		if _, err := a.Tasks.Move(ctx, agent, tasks.Ref{ID: task.ID}, wire.Move{Status: t.status}); err != nil {
			return err
		}
		_, err := a.Tasks.Comment(ctx, agent, tasks.Ref{ID: task.ID}, wire.NewComment{Body: t.comment})
		return err
	})
}

// asAgent acts with a token of an agent's own, which it then revokes.
func asAgent(ctx context.Context, a *app.App, admin auth.Actor, name, planID string, act func(auth.Actor) error) error {
	token, err := a.Tokens.Create(ctx, admin, wire.NewToken{Name: name, PlanID: planID})
	if err != nil {
		return err
	}
	agent, err := a.Auth.Token(ctx, token.Token)
	if err == nil {
		err = act(agent)
	}
	return errors.Join(err, a.Tokens.Revoke(ctx, admin, token.ID))
}

const (
	beta   = "Beta"
	launch = "Launch"
)

func milestones(today time.Time) []wire.NewMilestone {
	day := func(ahead int) string { return today.AddDate(0, 0, ahead).Format(time.DateOnly) }
	return []wire.NewMilestone{{Name: beta, Start: day(0), Due: day(14)}, {Name: launch, Start: day(15), Due: day(28)}}
}

func cards(today time.Time) []wire.BatchTask {
	var batch []wire.BatchTask
	for _, c := range example {
		task := wire.BatchTask{Key: c.key, TaskFields: wire.TaskFields{
			Title: wire.Set(c.title), Description: wire.Set(c.description), Status: wire.Set(c.status),
			Assignee: wire.Set(c.assignee), Labels: wire.Set(c.labels), Priority: wire.Set(c.priority),
			Deps: wire.Set(c.deps), ParentID: wire.Set(c.parent),
		}}
		if task.MilestoneID = wire.Set(beta); c.status == "Backlog" {
			task.MilestoneID = wire.Set(launch)
		}
		if c.dueInDays > 0 {
			task.Due = wire.Set(today.AddDate(0, 0, c.dueInDays).Format(time.DateOnly))
		}
		batch = append(batch, task)
	}
	return batch
}
