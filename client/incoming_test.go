package client_test

import (
	"testing"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/wire"
)

func callIncomingRoutes(t *testing.T, c *client.Client) {
	ctx := t.Context()
	plan := ok(c.CreatePlan(ctx, wire.NewPlan{Name: "incoming"})).ID
	ok(c.CreateIntake(ctx, plan, wire.NewIntake{Name: "alerts"}))
	ok(0, c.RevokeIntake(ctx, plan, ok(client.Collect(c.Intakes(ctx, plan)))[0].ID))
	ok(c.CreateRecurring(ctx, plan, wire.NewRecurring{Cron: "every Monday, sweep"}))
	id := ok(client.Collect(c.Recurring(ctx, plan)))[0].ID
	ok(c.UpdateRecurring(ctx, plan, id, wire.RecurringPatch{Paused: wire.Set(true)}))
	ok(0, c.DeleteRecurring(ctx, plan, id))

	card := wire.NewTask{TaskFields: wire.TaskFields{Title: wire.Set("The disk is full")}}
	first, second := ok(c.CreateTask(ctx, plan, card)), ok(c.CreateTask(ctx, plan, card))
	ok(client.Collect(c.Triage(ctx, plan)))
	ok(client.Collect(c.SimilarTasks(ctx, plan, wire.SimilarQuery{TaskID: second.ID})))
	ok(c.CloseTask(ctx, second.ID, wire.Closing{As: wire.ClosedAsDuplicate, Of: first.ID}))
	if duplicates := ok(c.Duplicates(ctx, first.ID)); len(duplicates) != 1 {
		t.Errorf("the duplicates are %+v", duplicates)
	}
}
