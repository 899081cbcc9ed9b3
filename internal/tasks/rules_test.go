package tasks_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestEveryWayToMoveACardOutOfReviewHasApprovesChecks(t *testing.T) {
	apptest.New(t).Run([]apptest.Scenario{
		{Name: "an agent drags its card to todo", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			coder := w.Agent("coder")
			return move(w, coder, worked(w, coder, gated), "todo")
		}},
		{Name: "an agent patches an approved card", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return w.Tasks.Update(w.Ctx, w.Agent("other"), ref(approved(w)), apptest.Fields[wire.TaskPatch](w.T, `"status": "todo"`))
		}},
		{Name: "an agent edits in bulk", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			edit := wire.BulkEdit{TaskIDs: []string{approved(w).ID}, Set: wire.TaskFields{Status: wire.Set("backlog")}}
			return w.Tasks.EditMany(w.Ctx, w.Agent("other"), w.Plan.ID, edit)
		}},
		{Name: "an agent writes loosely", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return w.Tasks.UpdateLoosely(w.Ctx, w.Agent("other"), w.Plan.ID, approved(w).ID, wire.TaskPatch{TaskFields: wire.TaskFields{Status: wire.Set("rework")}})
		}},
		{Name: "an agent blocks it, to unblock it later", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			coder := w.Agent("coder")
			return w.Tasks.Block(w.Ctx, coder, ref(worked(w, coder, gated)), wire.Reason{Reason: "wait"})
		}},
		{Name: "an agent undoes its completion", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			coder := w.Agent("coder")
			return undo(w, coder, worked(w, coder, gated))
		}},
		{Name: "an agent makes an approved card a planning card", Refused: "not_landed", Field: "planning", Do: func(w *apptest.World) (any, error) {
			return w.Tasks.Update(w.Ctx, w.Agent("other"), ref(approved(w)), apptest.Fields[wire.TaskPatch](w.T, `"planning": true`))
		}},
		{Name: "an agent makes a card in review a planning card", Refused: "forbidden", Field: "planning", Do: func(w *apptest.World) (any, error) {
			coder := w.Agent("coder")
			return w.Tasks.Update(w.Ctx, coder, ref(worked(w, coder, inRepo)), apptest.Fields[wire.TaskPatch](w.T, `"planning": true`))
		}},
		{Name: "an agent goes by a status that only sounds like review", Answer: "done done", Events: "task.moved a, plan.updated", Do: func(w *apptest.World) (any, error) {
			coder := w.Agent("coder")
			card := apptest.Try(w.Tasks.CreateLoosely(w.Ctx, coder, w.Plan.ID, apptest.Fields[wire.TaskFields](w.T, `"title": "a", "status": "testing"`))).OK(w.T)
			w.Mark()
			return stands(move(w, coder, card, "done"))
		}},
		{Name: "an agent adds a card with a check to review", Answer: "review review unverified", Events: "task.created a", Do: func(w *apptest.World) (any, error) {
			w.Set(`"defaults": {"check": "make"}`)
			w.Mark()
			return stands(w.Tasks.Create(w.Ctx, w.Agent("coder"), w.Plan.ID, apptest.Fields[wire.NewTask](w.T, `"title": "a", "status": "review"`)))
		}},
		{Name: "the review column becomes a done one", Answer: "review done", Events: "plan.updated, task.updated a", Do: func(w *apptest.World) (any, error) {
			card := worked(w, w.Agent("coder"), gated)
			_, err := w.Plans.UpdateColumn(w.Ctx, w.Admin, w.Plan.ID, "review", wire.ColumnPatch{Kind: wire.Set(wire.KindDone)})
			return stands(w.Task(card.ID), err)
		}},
		{Name: "its column makes way for one like it", Answer: "working review unverified", Do: func(w *apptest.World) (any, error) {
			w = w.WithPlan(wire.NewPlan{Name: "plain", Columns: []wire.ColumnSpec{{Name: "todo"}, {Name: "doing"}, {Name: "working"}, {Name: "done"}}})
			card := worked(w, w.Agent("coder"), `"check": "make"`)
			_, err := w.Plans.RemoveColumn(w.Ctx, w.Admin, w.Plan.ID, "doing", "working")
			return stands(w.Task(card.ID), err)
		}},
		{Name: "an admin token drags its own work to done", Refused: "own_work", Do: func(w *apptest.World) (any, error) {
			return move(w, w.Admin, worked(w, w.Admin, gated), "done")
		}},
		{Name: "it goes by another column", Refused: "own_work", Events: "task.moved a", Do: func(w *apptest.World) (any, error) {
			return move(w, w.Admin, moved(w, w.Admin, worked(w, w.Admin, gated), "in_progress"), "done")
		}},
		{Name: "it removes the column", Refused: "own_work", Do: func(w *apptest.World) (any, error) {
			worked(w, w.Admin, gated)
			return w.Plans.RemoveColumn(w.Ctx, w.Admin, w.Plan.ID, "review", "done")
		}},
		{Name: "an agent adds a gated card as done", Answer: "review review unverified", Events: "task.created a", Do: func(w *apptest.World) (any, error) {
			w.Set(`"defaults": {"check": "make"}`)
			w.Mark()
			return stands(w.Tasks.Create(w.Ctx, w.Agent("coder"), w.Plan.ID, apptest.Fields[wire.NewTask](w.T, `"title": "a", "status": "done"`)))
		}},
		{Name: "an agent restores a card whose column has become done", Answer: "review review", Events: "task.restored a", Do: func(w *apptest.World) (any, error) {
			card := w.Card("a", gated, `"status": "in_progress"`)
			apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, ref(card))).OK(w.T)
			apptest.Try(w.Plans.RemoveColumn(w.Ctx, w.Admin, w.Plan.ID, "in_progress", "done")).OK(w.T)
			w.Mark()
			return stands(w.Tasks.Restore(w.Ctx, w.Agent("coder"), ref(card)))
		}},
	})
}

func TestAnApprovalCanBeWithdrawnUntilThePush(t *testing.T) {
	checking := func(w *apptest.World) (wire.Task, *wire.Claimed) {
		card, claimed := approved(w), w.Claim(w.Admin, asLander)
		w.Mark()
		return card, claimed
	}
	pushing := func(w *apptest.World) (wire.Task, *wire.Claimed) {
		card, claimed := checking(w)
		apptest.Try(w.Runs.Heartbeat(w.Ctx, w.Admin, claimed.Run.ID, wire.Heartbeat{Pushing: wire.Set(true)})).OK(w.T)
		w.Mark()
		return card, claimed
	}
	apptest.New(t).Run([]apptest.Scenario{
		{Name: "undo", Answer: "review review", Events: "task.updated a", Do: func(w *apptest.World) (any, error) {
			return stands(undo(w, w.Admin, approved(w)))
		}},
		{Name: "undo during the check", Answer: "review review", Events: "run.ended a, task.updated a", Do: func(w *apptest.World) (any, error) {
			card, _ := checking(w)
			return stands(undo(w, w.Admin, card))
		}},
		{Name: "changes during the check", Refused: "run_ended", Events: "comment.added a, run.ended a, task.moved a", Do: func(w *apptest.World) (any, error) {
			card, claimed := checking(w)
			apptest.Try(w.Tasks.RequestChanges(w.Ctx, w.Admin, ref(card), wire.ReviewComment{Comment: "no"})).OK(w.T)
			return w.Runs.Heartbeat(w.Ctx, w.Admin, claimed.Run.ID, wire.Heartbeat{Pushing: wire.Set(true)})
		}},
		{Name: "its column goes during the check", Answer: "todo ready", Events: "plan.updated, run.ended a, task.moved a", Do: func(w *apptest.World) (any, error) {
			card, _ := checking(w)
			_, err := w.Plans.RemoveColumn(w.Ctx, w.Admin, w.Plan.ID, "review", "todo")
			return stands(w.Task(card.ID), err)
		}},
		{Name: "undo during the push", Refused: "being_pushed", Do: func(w *apptest.World) (any, error) {
			card, _ := pushing(w)
			return undo(w, w.Admin, card)
		}},
		{Name: "a move once the lander checks again", Answer: "backlog backlog", Events: "task.updated a, run.ended a, task.moved a", Do: func(w *apptest.World) (any, error) {
			card, claimed := pushing(w)
			apptest.Try(w.Runs.Heartbeat(w.Ctx, w.Admin, claimed.Run.ID, wire.Heartbeat{Pushing: wire.Set(false)})).OK(w.T)
			return stands(move(w, w.Admin, card, "backlog"))
		}},
		{Name: "undo once it has landed", Refused: "undo_conflict", Do: func(w *apptest.World) (any, error) {
			card, claimed := pushing(w)
			w.Complete(w.Admin, claimed)
			w.Mark()
			return undo(w, w.Admin, card)
		}},
		{Name: "a move after a push that was cut short", Refused: "being_pushed", Do: func(w *apptest.World) (any, error) {
			card, claimed := pushing(w)
			apptest.Try(w.Runs.Fail(w.Ctx, w.Admin, claimed.Run.ID, wire.Failure{Outcome: wire.Crashed})).OK(w.T)
			w.Mark()
			return move(w, w.Admin, card, "backlog")
		}},
		{Name: "blocking it first", Answer: "backlog backlog", Events: "run.ended a, task.moved a, task.moved a", Do: func(w *apptest.World) (any, error) {
			card, _ := pushing(w)
			blocked := apptest.Try(w.Tasks.Block(w.Ctx, w.Admin, ref(card), wire.Reason{Reason: "it hangs"})).OK(w.T)
			expect.Contains(w.T, blocked.Blocked.Reason, "may have got through")
			return stands(move(w, w.Admin, card, "backlog"))
		}},
		{Name: "a lander that did not ask has pushed", Refused: "run_ended", Events: "comment.added a", Do: func(w *apptest.World) (any, error) {
			card, claimed := checking(w)
			moved(w, w.Admin, card, "backlog")
			w.Mark()
			news := wire.Completion{Handoff: wire.Handoff{Summary: "Landed on main as def5678.", Commit: "def5678"}}
			apptest.Try(w.Runs.Complete(w.Ctx, w.Admin, claimed.Run.ID, news)).Refused(w.T, "run_ended")
			expect.Contains(w.T, string(w.Events()[0].Data), "although its landing had been called off. Landed on main as def5678.")
			return w.Runs.Complete(w.Ctx, w.Admin, claimed.Run.ID, news) // the second time adds nothing
		}},
		{Name: "another repository", Refused: "not_landed", Field: "workspace", Do: func(w *apptest.World) (any, error) {
			return w.Tasks.Update(w.Ctx, w.Admin, ref(approved(w)), apptest.Fields[wire.TaskPatch](w.T, `"workspace": "repo:other"`))
		}},
		{Name: "a worker says that it pushes", Refused: "invalid_value", Field: "pushing", Do: func(w *apptest.World) (any, error) {
			w.Card("a")
			claimed := w.Claim(w.Admin)
			w.Mark()
			return w.Runs.Heartbeat(w.Ctx, w.Admin, claimed.Run.ID, wire.Heartbeat{Pushing: wire.Set(true)})
		}},
	})
}

func TestOnlyATrustedActorGivesACardMoreRuns(t *testing.T) {
	w := apptest.New(t)
	w.Set(`"caps": {"attempts": 2}`)
	coder, card := w.Agent("coder"), w.Card("a")
	for range 2 {
		apptest.Try(w.Runs.Fail(w.Ctx, coder, w.Claim(coder).Run.ID, wire.Failure{Outcome: wire.Cancelled})).OK(t)
	}
	apptest.Try(move(w, coder, card, "todo")).Refused(t, "attempts_cap")
	apptest.Try(w.Tasks.Unblock(w.Ctx, coder, ref(card), wire.Reason{})).Refused(t, "attempts_cap")
	apptest.Try(w.Tasks.Retry(w.Ctx, coder, w.Plan.ID, wire.BulkRetry{})).Refused(t, "attempts_cap")
	moved(w, w.Admin, card, "todo")
	apptest.Try(w.Runs.Fail(w.Ctx, coder, w.Claim(coder).Run.ID, wire.Failure{Outcome: wire.Cancelled})).OK(t)

	w.Set(`"caps": {"attempts": 1}`)
	expect.Equal(t, "a claim under a lowered cap finds nothing", w.Claim(coder) == nil, true)
	why := apptest.Try(w.Runs.Diagnose(w.Ctx, w.Admin, w.Plan.ID, w.Task(card.ID))).OK(t)
	expect.Equal(t, "why", why[0].Code, "attempts_cap")
	apptest.Try(w.Tasks.Unblock(w.Ctx, w.Admin, ref(card), wire.Reason{})).OK(t)
	expect.Equal(t, "the attempt after a person's retry", w.Claim(coder).Run.Attempt, 4)
}

func TestTheLogSaysWhatWasReallyDone(t *testing.T) {
	w := apptest.New(t)
	card := worked(w, w.Agent("coder"), gated)
	apptest.Try(undo(w, w.Admin, moved(w, w.Admin, card, "done"))).OK(t)
	apptest.Try(undo(w, w.Admin, moved(w, w.Admin, card, "todo"))).OK(t)
	apptest.Try(w.Plans.RemoveColumn(w.Ctx, w.Admin, w.Plan.ID, "review", "done")).OK(t)
	actions := apptest.Join(w.Events(), func(event wire.Event) string { return string(event.Action) })
	expect.Equal(t, "actions", actions, "approve undo request_changes undo  edit_columns")
}

func TestAnOldPlanDoesNotStandInForANewOne(t *testing.T) {
	w := apptest.New(t)
	planner, goal := w.Agent("planner"), w.Card("goal", `"planning": true`)
	claimed := w.Claim(planner)
	worker := w.Bearer(claimed.Token)
	draft := documents.SessionRef(worker, w.Plan.ID, "")
	apptest.Try(w.Docs.WriteSessionPlan(w.Ctx, worker, draft, wire.SessionPlanWrite{Content: "# Launch"})).OK(t)
	doc := apptest.Try(w.Docs.RequestReview(w.Ctx, worker, draft, wire.ReviewRequest{})).OK(t)
	w.Complete(worker, claimed)
	plan := documents.Ref{PlanID: w.Plan.ID, Name: doc.Name}
	plan.Name = apptest.Try(w.Docs.Approve(w.Ctx, w.Admin, plan, wire.DocApproval{Revision: 1})).OK(t).Doc.Name

	w.Edit(goal.ID, `"planning": true`)
	apptest.Try(w.Docs.Apply(w.Ctx, planner, plan, wire.DocApply{})).OK(t)
	expect.Equal(t, "it still needs a plan", w.Task(goal.ID).Planning, true)
}
