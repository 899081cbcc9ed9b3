package runs_test

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func expectStopped(w *apptest.World, task wire.Task, reason string) {
	w.T.Helper()
	expect.Equal(w.T, "its block", w.Task(task.ID).Blocked, &wire.Block{Reason: reason, By: "planboard", GaveUp: true, OverBudget: true})
	expect.Equal(w.T, "a claim gets nothing", w.Claim(w.Admin) == nil, true)
}

func TestABudgetStopsARunAndOnlyRaisingItGoesOn(t *testing.T) {
	w := apptest.New(t)
	ops, task := w.Agent("ops"), w.Card("dear", `"budget_usd": 1`)
	ref := tasks.Ref{ID: task.ID}
	spend(w, task, wire.Cancelled, `"cost_usd": 0.7`)
	claimed := w.Claim(w.Admin)
	expect.Same(t, beat(w, claimed.Run.ID, `"cost_usd": 0.2`).Outcome, nil)
	expect.Equal(t, "outcome", beat(w, claimed.Run.ID, `"cost_usd": 0.3`).Outcome, new(wire.Cancelled))
	const reason = "reached its budget of $1.00: its runs have cost $1.00"
	expectStopped(w, task, reason)
	expect.Same(t, apptest.Try(w.Inbox.Read(w.Ctx, w.Admin, "")).OK(t).Items[0].Detail, reason)
	expect.Same(t, apptest.Try(w.Runs.Digest(w.Ctx, w.Admin, w.Plan.ID, "")).OK(t).Waiting.Items[0].Detail, reason)

	apptest.Try(w.Tasks.Unblock(w.Ctx, w.Admin, ref, wire.Reason{})).Refused(t, "over_budget")
	apptest.Try(w.Tasks.Move(w.Ctx, ops, ref, wire.Move{Status: "todo"})).Refused(t, "over_budget")
	expect.Same(t, len(apptest.Try(w.Tasks.Retry(w.Ctx, ops, w.Plan.ID, wire.BulkRetry{})).OK(t).Items), 0)
	for _, status := range []string{"backlog", "todo"} {
		apptest.Try(w.Tasks.Move(w.Ctx, ops, ref, wire.Move{Status: status})).OK(t)
	}
	expectStopped(w, task, reason)
	for _, budget := range []string{"9", "null"} {
		apptest.Try(w.Tasks.Update(w.Ctx, ops, ref, apptest.Fields[wire.TaskPatch](t, `"budget_usd": `+budget))).Refused(t, "forbidden")
	}
	apptest.Try(w.Tasks.Update(w.Ctx, w.Admin, ref, apptest.Fields[wire.TaskPatch](t, `"budget_usd": 0`))).Refused(t, "invalid_value")
	elsewhere := wire.Transfer{PlanID: w.WithPlan(wire.NewPlan{Name: "other"}).Plan.ID}
	apptest.Try(w.Tasks.Transfer(w.Ctx, ops, task.ID, elsewhere)).Refused(t, "forbidden")
	expect.Equal(t, "a copy's budget", apptest.Try(w.Tasks.Copy(w.Ctx, ops, task.ID, elsewhere)).OK(t).BudgetUSD, new(1.0))

	w.Edit(task.ID, `"budget_usd": 2`)
	apptest.Try(w.Tasks.Unblock(w.Ctx, ops, ref, wire.Reason{})).OK(t)
	claimed = w.Claim(ops)
	followUp := apptest.Try(w.Tasks.Create(w.Ctx, w.Bearer(claimed.Token), w.Plan.ID, apptest.Fields[wire.NewTask](t, `"title": "more"`))).OK(t)
	expect.Equal(t, "a follow-up's budget", followUp.BudgetUSD, new(2.0))
	w.Edit(followUp.ID, `"status": "backlog"`)

	lowered := w.Edit(task.ID, `"budget_usd": 0.5`)
	expectStopped(w, task, "reached its budget of $0.50: its runs have cost at least $1.00")
	undo := apptest.Fields[wire.Undo](t, fmt.Sprintf(`"changes": [{"task_id": %q, "version": %d}]`, task.ID, lowered.Version))
	undone := apptest.Try(w.Tasks.Undo(w.Ctx, w.Admin, w.Plan.ID, undo)).OK(t).Items[0]
	expect.Equal(t, "the budget after an undo", undone.BudgetUSD, new(2.0))
}

func TestEveryWayToABudgetBlocksTheCard(t *testing.T) {
	w := apptest.New(t)
	const reason = "reached its budget of $1.00: its runs have cost $1.50"

	failed := w.Card("by its last report", `"budget_usd": 1`)
	spend(w, failed, wire.Failed, `"cost_usd": 1.5`)
	expectStopped(w, failed, reason)

	unbounded := w.Card("by a new budget")
	spend(w, unbounded, wire.Cancelled, `"cost_usd": 1.5`)
	w.Edit(unbounded.ID, `"budget_usd": 1`)
	expectStopped(w, unbounded, reason)

	priced := w.Card("by a new price", `"budget_usd": 1`)
	beat(w, w.Claim(w.Admin).Run.ID, `"model": "m", "input_tokens": 1000000`)
	setPrice(w, "m", `"input_usd": 1.5, "output_usd": 1`)
	expectStopped(w, priced, reason+" (estimated)")

	unseen := w.Card("with only a claim to see it", `"budget_usd": 1`)
	w.SQL(`UPDATE runs SET cost_usd = 1.5 WHERE id = $1`, spend(w, unseen, wire.Cancelled, ``).ID)
	expect.Equal(t, "a claim gets nothing", w.Claim(w.Admin) == nil, true)
	expectStopped(w, unseen, reason)
}

func TestFinishedWorkOutlivesItsBudgetAndGetsNoMoreRuns(t *testing.T) {
	w := apptest.New(t)
	w.Set(`"review_agent": "critic"`)
	ops, critic := w.Agent("ops"), w.Agent("critic")

	task := w.Card("finished at its budget", `"budget_usd": 1, "needs_review": true`)
	claimed := w.Claim(ops, `"supervised": true`)
	w.Complete(w.Bearer(claimed.Token), claimed, `"usage": {"cost_usd": 1}`)
	expect.Equal(t, "the outcome while its runner checks it", beat(w, claimed.Run.ID, ``).Outcome, nil)
	w.Complete(ops, claimed)
	expect.Contains(t, w.Task(task.ID).AgentReview().Detail, "critic does not review it, since it has reached its budget")
	expect.Same(t, w.Comment(w.Admin, task.ID, "@ops why?").Delivery, wire.DeliveryMissed)
	apptest.Try(w.Tasks.RequestChanges(w.Ctx, w.Admin, tasks.Ref{ID: task.ID}, wire.ReviewComment{Comment: "More."})).OK(t)
	expectStopped(w, task, "reached its budget of $1.00: its runs have cost $1.00")

	task = w.Card("reviewed up to its budget", `"budget_usd": 1, "needs_review": true`)
	w.Complete(ops, w.Claim(ops), `"usage": {"cost_usd": 0.5}`)
	review := w.Claim(critic, `"kind": "review"`)
	expect.Equal(t, "the review's outcome", beat(w, review.Run.ID, `"cost_usd": 0.6`).Outcome, new(wire.Cancelled))
	expect.Contains(t, w.Task(task.ID).AgentReview().Detail, "reached its budget of $1.00: its runs have cost $1.10")
	expect.Same(t, apptest.Try(w.Tasks.Approve(w.Ctx, w.Admin, tasks.Ref{ID: task.ID}, wire.ReviewComment{})).OK(t).State, wire.StateDone)
}
