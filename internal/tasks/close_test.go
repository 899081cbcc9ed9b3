package tasks_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func cancel(w *apptest.World, by auth.Actor, card wire.Task) apptest.Answer[wire.Task] {
	return apptest.Try(w.Tasks.Close(w.Ctx, by, ref(card), wire.Closing{As: wire.ClosedAsCancelled}))
}

func closeAsDuplicate(w *apptest.World, card, of wire.Task) apptest.Answer[wire.Task] {
	return apptest.Try(w.Tasks.Close(w.Ctx, w.Admin, ref(card), wire.Closing{As: wire.ClosedAsDuplicate, Of: of.ID}))
}

func TestADuplicateNamesItsOriginal(t *testing.T) {
	w := apptest.New(t)
	first, second, third := w.Card("a"), w.Card("b"), w.Card("c")
	waiting := w.Card("d", apptest.After(second))
	closeAsDuplicate(w, first, first).Refused(t, "invalid_value")
	closeAsDuplicate(w, first, wire.Task{}).Refused(t, "required")
	closeAsDuplicate(w, first, w.WithPlan(wire.NewPlan{Name: "Other"}).Card("x")).Refused(t, "unknown_task")

	closed := closeAsDuplicate(w, second, first).OK(t)
	expect.Equal(t, "closing it again", closeAsDuplicate(w, second, first).OK(t), closed)
	cancel(w, w.Admin, second).Refused(t, "task_archived")
	closeAsDuplicate(w, first, second).Refused(t, "duplicate_loop")
	expect.Equal(t, "a duplicate of a duplicate", closeAsDuplicate(w, third, second).OK(t).DuplicateOf, &wire.Original{ID: first.ID, Number: 1})
	expect.Same(t, apptest.Titles(apptest.Try(w.Queries.Duplicates(w.Ctx, w.Admin, first.ID)).OK(t).Items), "b c")
	why := func() string { return board.WaitsForClosed(w.Task(waiting.ID).WaitingFor) }
	expect.Same(t, why(), "it waits for #2 (a duplicate of #1); depend on #1 instead of #2")

	back := apptest.Try(undo(w, w.Admin, closed)).OK(t)
	expect.Equal(t, "after an undo", []any{back.Archived, back.ClosedAs, back.DuplicateOf == nil, why()}, []any{false, wire.ClosedAs(""), true, ""})
	expect.Equal(t, "after a redo", apptest.Try(undo(w, w.Admin, back)).OK(t).DuplicateOf, closed.DuplicateOf)

	apptest.Done(w.Purge.Task(w.Ctx, w.Admin, first.ID)).OK(t)
	expect.Same(t, why(), "it waits for #2 (a duplicate); remove the dependency, or restore #2")
}

func TestAClosedCardIsNotDoneEvenIfItWas(t *testing.T) {
	w := apptest.New(t)
	card := moved(w, w.Admin, w.Card("a", gated), "done")
	waiting := w.Card("b", apptest.After(card))
	w.SQL(`UPDATE tasks SET done_at = '2020-01-01' WHERE id = $1`, card.ID)

	charted := func() []int {
		charts := apptest.Try(w.Charts.Read(w.Ctx, w.Admin, w.Plan.ID, 7, wire.ShareFilter{})).OK(t)
		today, finished := charts.Flow[len(charts.Flow)-1], 0
		for _, day := range charts.Throughput {
			finished += day.Done
		}
		return []int{today.Backlog, today.Done, finished}
	}

	expect.Same(t, cancel(w, w.Admin, card).OK(t).State, wire.StateBacklog)
	expect.Equal(t, "in the charts", charted(), []int{0, 0, 0})
	expect.Same(t, w.Task(waiting.ID).State, wire.StateWaiting)

	apptest.Try(w.Tasks.Restore(w.Ctx, w.Agent("coder"), ref(card))).Refused(t, "forbidden")
	restored := apptest.Try(w.Tasks.Restore(w.Ctx, w.Admin, ref(card))).OK(t)
	card.Version, card.UpdatedAt = restored.Version, restored.UpdatedAt
	expect.Equal(t, "restored", restored, card)
	expect.Equal(t, "in the charts again", charted(), []int{0, 1, 1})
	expect.Same(t, w.Task(waiting.ID).State, wire.StateReady)
	expect.Same(t, w.Count(`SELECT count(*) FROM tasks WHERE done_at = '2020-01-01'`), 1)
}

func TestAnAgentClosesNothingThatIsForAPersonToJudge(t *testing.T) {
	w := apptest.New(t)
	coder, other := w.Agent("coder"), w.Agent("other")
	inReview := worked(w, coder, gated)
	cancel(w, coder, inReview).Refused(t, "own_work")
	cancel(w, other, inReview).Refused(t, "forbidden")
	cancel(w, other, w.Card("done", `"status": "done"`)).Refused(t, "forbidden")
	reported := w.Card("reported", `"status": "backlog"`)
	w.SQL(`UPDATE tasks SET origin = '{"url": "", "key": "k"}' WHERE id = $1`, reported.ID)
	cancel(w, other, reported).Refused(t, "forbidden")

	lands := w.WithPlan(wire.NewPlan{Name: "Lands", Template: "agents"})
	calledOff := cancel(lands, w.Admin, approved(lands)).OK(t)
	apptest.Try(w.Tasks.Restore(w.Ctx, other, ref(calledOff))).Refused(t, "forbidden")

	running := w.Card("running")
	waiting := w.Card("waiting", apptest.After(running))
	w.Claim(coder)
	expect.Same(t, cancel(w, other, running).OK(t).Run, nil)
	expect.Same(t, w.Task(waiting.ID).State, wire.StateWaiting)
}
