package tasks_test

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

const departed = "task.archived a, comment.added a"

func elsewhere(w *apptest.World) *apptest.World {
	return w.WithPlan(wire.NewPlan{Name: "other", Columns: []wire.ColumnSpec{{Name: "Ideas"}, {Name: "Next"}, {Name: "Shipped"}}})
}

func transfer(w *apptest.World, by auth.Actor, task wire.Task, to *apptest.World) (wire.Task, error) {
	return w.Tasks.Transfer(w.Ctx, by, task.ID, wire.Transfer{PlanID: to.Plan.ID})
}

func TestWhatACardTakesToAnotherPlan(t *testing.T) {
	card := func(w *apptest.World, fields ...string) wire.Task {
		defer w.Mark()
		return w.Card("a", fields...)
	}
	apptest.New(t).Run([]apptest.Scenario{
		{Name: "its column's kind", Answer: "Shipped done", Events: departed, Do: func(w *apptest.World) (any, error) {
			return stands(transfer(w, w.Agent("coder"), card(w, `"status": "done"`), elsewhere(w)))
		}},
		{Name: "its review", Answer: "Ideas review unverified", Events: departed, Do: func(w *apptest.World) (any, error) {
			return stands(transfer(w, w.Admin, worked(w, w.Agent("coder"), `"check": "make"`), elsewhere(w)))
		}},
		{Name: "its reason", Answer: `Ideas blocked "no key"`, Events: "task.moved a, " + departed, Do: func(w *apptest.World) (any, error) {
			blocked := apptest.Try(w.Tasks.Block(w.Ctx, w.Admin, ref(card(w)), wire.Reason{Reason: "no key"})).OK(w.T)
			return stands(transfer(w, w.Admin, blocked, elsewhere(w)))
		}},
		{Name: "its being blocked for no reason", Answer: `Ideas blocked "It was blocked in the plan that it came from."`, Events: departed, Do: func(w *apptest.World) (any, error) {
			return stands(transfer(w, w.Admin, card(w, `"status": "blocked"`), elsewhere(w)))
		}},
		{Name: "its count of runs", Answer: "1", Events: departed, Do: func(w *apptest.World) (any, error) {
			coder := w.Agent("coder")
			copied, err := transfer(w, coder, worked(w, coder), elsewhere(w))
			return copied.Retry.Runs, err
		}},
		{Name: "its gate", Answer: "true make", Events: departed, Do: func(w *apptest.World) (any, error) {
			copied, err := transfer(w, w.Admin, card(w, gated, `"check": "make"`), elsewhere(w))
			return fmt.Sprint(copied.NeedsReview, " ", copied.Check), err
		}},
		{Name: "an agent cannot take the gate", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return transfer(w, w.Agent("coder"), card(w, gated), elsewhere(w))
		}},
		{Name: "nobody can take an approval", Refused: "not_landed", Do: func(w *apptest.World) (any, error) {
			return transfer(w, w.Admin, approved(w), elsewhere(w))
		}},
		{Name: "an archived plan takes nothing", Refused: "plan_archived", Field: "plan_id", Do: func(w *apptest.World) (any, error) {
			there := elsewhere(w)
			apptest.Try(w.Plans.Archive(w.Ctx, w.Admin, there.Plan.ID)).OK(w.T)
			return transfer(w, w.Admin, card(w), there)
		}},
	})
}

func TestACardThatIsSentToTwoPlansAtOnceArrivesInOne(t *testing.T) {
	w := apptest.New(t)
	there := []*apptest.World{elsewhere(w), elsewhere(w)}
	for range 10 {
		card := w.Card("a")
		results := apptest.AtOnce(4, func(i int) error {
			_, err := transfer(w, w.Admin, card, there[i%2])
			return err
		})
		expect.Equal(t, "results", results, map[string]int{"ok": 2, "task_archived": 2})
	}
	expect.Equal(t, "copies", len(there[0].Cards())+len(there[1].Cards()), 10)
}

func TestAnEditDuringATransferFollowsTheCardOrIsRefused(t *testing.T) {
	w := apptest.New(t)
	there := elsewhere(w)
	for range 20 {
		card := w.Card("old")
		moving := apptest.Meanwhile(func() (wire.Task, error) { return transfer(w, w.Admin, card, there) })
		_, err := w.Tasks.Update(w.Ctx, w.Admin, ref(card), apptest.Fields[wire.TaskPatch](t, `"title": "new"`))
		want := map[string]string{"ok": "new", "task_archived": "old"}[apptest.Code(err)]
		expect.Equal(t, "the copy's title", moving().OK(t).Title, want)
	}
}

// stranded returns a card whose transfer was cut short just after it departed.
func stranded(w, there *apptest.World) wire.Task {
	card := apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, ref(w.Card("a")))).OK(w.T)
	w.SQL(`INSERT INTO transfers (plan_id, task_id, source_id, finished) VALUES ($1, left(md5($2), 12), $2, false)`, there.Plan.ID, card.ID)
	return card
}

func TestATransferThatWasCutShort(t *testing.T) {
	sweep := func(w *apptest.World, card wire.Task) {
		w.SQL(`UPDATE tasks SET updated_at = updated_at - interval '1 hour' WHERE id = $1`, card.ID)
		for _, planID := range apptest.Try(w.Tasks.PlansWithStranded(w.Ctx)).OK(w.T) {
			apptest.Done(w.Tasks.RestoreStranded(w.Ctx, planID)).OK(w.T)
		}
	}
	server := apptest.New(t)
	for name, check := range map[string]func(w, there *apptest.World){
		"is finished by a repeat": func(w, there *apptest.World) {
			card := stranded(w, there)
			apptest.Done(w.Tasks.RestoreStranded(w.Ctx, w.Plan.ID)).OK(w.T) // too soon to call it off
			apptest.Try(w.Tasks.Comment(w.Ctx, w.Admin, ref(card), wire.NewComment{Body: "x"})).Refused(w.T, "task_archived")
			apptest.Try(transfer(w, w.Admin, card, there)).OK(w.T)
			sweep(w, card)
			expect.Equal(w.T, "the boards", w.Picture()+"/"+there.Picture(), "/Next: a")
		},
		"is otherwise called off": func(w, there *apptest.World) {
			sweep(w, stranded(w, there))
			expect.Equal(w.T, "the boards", w.Picture()+"/"+there.Picture(), "todo: a/")
		},
		"is forgotten when the card is restored": func(w, there *apptest.World) {
			card := stranded(w, there)
			apptest.Try(w.Tasks.Restore(w.Ctx, w.Admin, ref(card))).OK(w.T)
			apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, ref(card))).OK(w.T)
			sweep(w, card)
			expect.Equal(w.T, "the boards", w.Picture()+"/"+there.Picture(), "/")
		},
		"brings its copy what was written since": func(w, there *apptest.World) {
			card := w.Card("a")
			apptest.Try(transfer(w, w.Admin, card, there)).OK(w.T)
			apptest.Try(w.Tasks.Restore(w.Ctx, w.Admin, ref(card))).OK(w.T)
			w.SQL(`UPDATE transfers SET finished = false WHERE source_id = $1`, card.ID)
			w.Edit(card.ID, `"title": "edited"`)
			apptest.Try(transfer(w, w.Admin, card, there)).OK(w.T)
			expect.Equal(w.T, "the boards", w.Picture()+"/"+there.Picture(), "/Next: edited")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := server.For(t).WithPlan(wire.NewPlan{Name: "home"})
			check(w, elsewhere(w))
		})
	}
}

func TestARepeatWithTheSameKeyLeavesARestoredCardAlone(t *testing.T) {
	w := apptest.New(t)
	card, there := w.Card("a"), elsewhere(w)
	keyed := func() string {
		ctx := journal.WithKey(w.Ctx, "key", nil)
		return apptest.Try(w.Tasks.Transfer(ctx, w.Admin, card.ID, wire.Transfer{PlanID: there.Plan.ID})).OK(t).ID
	}
	first := keyed()
	apptest.Try(w.Tasks.Restore(w.Ctx, w.Admin, ref(card))).OK(t)
	expect.Equal(t, "the repeat's answer", keyed(), first)
	expect.Equal(t, "the boards", w.Picture()+"/"+there.Picture(), "todo: a/Next: a")
}
