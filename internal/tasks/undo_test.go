package tasks_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestUndoingAMoveRestoresTheWholeCard(t *testing.T) {
	server := apptest.New(t)
	for name, prepare := range map[string]func(w *apptest.World) wire.Task{
		"blocked": func(w *apptest.World) wire.Task {
			return apptest.Try(w.Tasks.Block(w.Ctx, w.Agent("other"), ref(w.Card("a")), wire.Reason{Reason: "no key"})).OK(t)
		},
		"an agent's question": func(w *apptest.World) wire.Task {
			coder, card := w.Agent("coder"), w.Card("a")
			apptest.Try(w.Runs.Block(w.Ctx, coder, w.Claim(coder).Run.ID, wire.RunBlock{Reason: "which one?"})).OK(t)
			return w.Task(card.ID)
		},
		"given up on": func(w *apptest.World) wire.Task {
			coder, card := w.Agent("coder"), w.Card("a", `"max_retries": 1`)
			apptest.Try(w.Runs.Fail(w.Ctx, coder, w.Claim(coder).Run.ID, wire.Failure{})).OK(t)
			return w.Task(card.ID)
		},
		"unverified": func(w *apptest.World) wire.Task { return worked(w, w.Agent("coder"), `"check": "make"`) },
		"approved":   approved,
	} {
		for _, columns := range []string{"agents", "default"} {
			w := server.WithPlan(wire.NewPlan{Name: name, Template: columns})
			want := prepare(w)
			got := apptest.Try(undo(w, w.Admin, moved(w, w.Admin, want, "backlog"))).OK(t)
			want.Version, want.UpdatedAt = want.Version+2, got.UpdatedAt
			expect.Equal(t, name+", with the "+columns+" columns", got, want)
		}
	}
}

func TestUndoLeavesAloneWhatHasHappenedSince(t *testing.T) {
	apptest.New(t).Run([]apptest.Scenario{
		{Name: "someone has blocked it where it is", Refused: "undo_conflict", Do: func(w *apptest.World) (any, error) {
			card := moved(w, w.Admin, w.Card("a"), "blocked")
			apptest.Try(w.Tasks.Block(w.Ctx, w.Agent("other"), ref(card), wire.Reason{Reason: "no key"})).OK(w.T)
			w.Mark()
			return undo(w, w.Admin, card)
		}},
		{Name: "its own author has worked on it since it was done", Refused: "undo_conflict", Do: func(w *apptest.World) (any, error) {
			card := moved(w, w.Admin, w.Card("a", gated, `"status": "done"`), "todo")
			w.Complete(w.Admin, w.Claim(w.Admin))
			w.Mark()
			return undo(w, w.Admin, card)
		}},
		{Name: "a reordered card keeps its run", Answer: "in_progress running", Events: "task.moved a", Do: func(w *apptest.World) (any, error) {
			card := w.Card("a")
			w.Claim(w.Agent("coder"))
			w.Card("b", `"status": "in_progress"`)
			card = moved(w, w.Admin, card, "in_progress")
			w.Mark()
			return stands(undo(w, w.Admin, card))
		}},
		{Name: "an old workspace brings no review with it", Answer: "false", Events: "task.updated a", Do: func(w *apptest.World) (any, error) {
			card := w.Edit(w.Card("a", inRepo, `"needs_review": false`).ID, `"workspace": "scratch"`)
			w.Mark()
			card, err := undo(w, w.Admin, card)
			return card.NeedsReview, err
		}},
		{Name: "discarded work counts again", Answer: "0", Events: "task.moved a", Do: func(w *apptest.World) (any, error) {
			card := moved(w, w.Admin, worked(w, w.Agent("coder"), inRepo), "blocked")
			retried := apptest.Try(w.Tasks.Retry(w.Ctx, w.Admin, w.Plan.ID, wire.BulkRetry{TaskIDs: wire.Set([]string{card.ID}), Discard: true})).OK(w.T)
			expect.Equal(w.T, "fresh_from", retried.Items[0].FreshFrom, 2)
			w.Mark()
			card, err := undo(w, w.Admin, retried.Items[0])
			return card.FreshFrom, err
		}},
		{Name: "a finished card keeps its day", Answer: "1", Events: "task.moved a", Do: func(w *apptest.World) (any, error) {
			card := moved(w, w.Admin, w.Card("a"), "done")
			w.SQL(`UPDATE tasks SET done_at = '2020-01-01' WHERE id = $1`, card.ID)
			card = moved(w, w.Admin, card, "todo")
			w.Mark()
			_, err := undo(w, w.Admin, card)
			return w.Count(`SELECT count(*) FROM tasks WHERE id = $1 AND done_at = '2020-01-01'`, card.ID), err
		}},
		{Name: "it has gone to another plan", Refused: "not_undoable", Do: func(w *apptest.World) (any, error) {
			card := w.Card("a")
			apptest.Try(transfer(w, w.Admin, card, elsewhere(w))).OK(w.T)
			w.Mark()
			return undo(w, w.Admin, w.Task(card.ID))
		}},
		{Name: "a colleague has commented on the new card", Refused: "undo_conflict", Do: func(w *apptest.World) (any, error) {
			card := w.Card("a")
			w.Comment(w.Agent("other"), card.ID, "on it")
			w.Mark()
			return undo(w, w.Admin, card)
		}},
		{Name: "a colleague has attached a file to the new card", Refused: "undo_conflict", Do: func(w *apptest.World) (any, error) {
			card := w.Card("a")
			apptest.Try(w.Tasks.Attach(w.Ctx, w.Agent("other"), ref(card), files.From("log", strings.NewReader("x")))).OK(w.T)
			w.Mark()
			return undo(w, w.Admin, card)
		}},
		{Name: "its own author has commented on the new card", Events: "task.archived a", Do: func(w *apptest.World) (any, error) {
			card := w.Card("a")
			w.Comment(w.Admin, card.ID, "a note")
			w.Mark()
			return undo(w, w.Admin, card)
		}},
		{Name: "undoing an undo does all of it again", Answer: "[true [old]]", Events: "task.archived a", Do: func(w *apptest.World) (any, error) {
			edit := wire.BulkEdit{TaskIDs: []string{w.Card("a").ID}, AddLabels: []string{"old"}, Archive: true}
			card := apptest.Try(w.Tasks.EditMany(w.Ctx, w.Admin, w.Plan.ID, edit)).OK(w.T).Items[0]
			card = apptest.Try(undo(w, w.Admin, card)).OK(w.T)
			w.Mark()
			card, err := undo(w, w.Admin, card)
			return []any{card.Archived, card.Labels}, err
		}},
		{Name: "the second time changes nothing", Answer: "todo ready", Do: func(w *apptest.World) (any, error) {
			card := moved(w, w.Admin, w.Card("a"), "done")
			apptest.Try(undo(w, w.Admin, card)).OK(w.T)
			w.Mark()
			return stands(undo(w, w.Admin, card))
		}},
	})
}

func TestUndoLeavesALaterTextAndACardThatOthersBuildOn(t *testing.T) {
	w := apptest.New(t)
	undo := func(task wire.Task) error {
		_, err := w.Tasks.Undo(w.Ctx, w.Admin, w.Plan.ID, apptest.Fields[wire.Undo](t, fmt.Sprintf(`"changes": [{"task_id": %q, "version": %d}]`, task.ID, task.Version)))
		return err
	}
	card := w.Card("a")
	first := w.Edit(card.ID, `"description": "mine"`)
	second := w.Edit(card.ID, `"description": "mine, and a line from a document"`)
	expect.Equal(t, "out of turn", fault.From(undo(first)).Code, "undo_conflict")
	expect.Equal(t, "in turn", errors.Join(undo(second), undo(first)), nil)

	for _, field := range []string{`"parent_id": %q`, `"deps": [%q]`} {
		base := w.Card("base")
		w.Card("on top", fmt.Sprintf(field, base.ID))
		expect.Equal(t, field, fault.From(undo(base)).Code, "undo_conflict")
	}
}
