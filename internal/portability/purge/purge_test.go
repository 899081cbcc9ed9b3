package purge_test

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func TestPurgingACard(t *testing.T) {
	w := apptest.New(t)
	member := w.Agent("ops")
	purge := func(w *apptest.World, by auth.Actor, card wire.Task) error {
		w.Mark()
		return w.Purge.Task(w.Ctx, by, card.ID)
	}
	// A purged card's events have no title.
	w.Run([]apptest.Scenario{
		{Name: "it is gone", Refused: "not_found", Events: "task.purged", Do: func(w *apptest.World) (any, error) {
			card := w.Card("a")
			apptest.Done(purge(w, w.Admin, card)).OK(w.T)
			return w.Queries.Task(w.Ctx, w.Admin, card.ID)
		}},
		{Name: "a member may not", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return nil, purge(w, member, w.Card("a"))
		}},
		{Name: "many times at once", Answer: "map[not_found:3 ok:1]", Events: "task.purged", Do: func(w *apptest.World) (any, error) {
			card := w.Card("a")
			w.Mark()
			return apptest.AtOnce(4, func(int) error { return w.Purge.Task(w.Ctx, w.Admin, card.ID) }), nil
		}},
		{Name: "its dependent no longer waits", Answer: "ready []", Events: "task.updated b, task.purged", Do: func(w *apptest.World) (any, error) {
			a := w.Card("a")
			b := w.Card("b", apptest.After(a))
			err := purge(w, w.Admin, a)
			return fmt.Sprint(w.Task(b.ID).State, " ", w.Task(b.ID).Deps), err
		}},
		{Name: "its subtask stays, with no parent", Answer: "<nil>", Events: "task.updated b, task.purged", Do: func(w *apptest.World) (any, error) {
			a := w.Card("a")
			b := w.Card("b", fmt.Sprintf(`"parent_id": %q`, a.ID))
			err := purge(w, w.Admin, a)
			return w.Task(b.ID).ParentID, err
		}},
		{Name: "its open run goes with it", Refused: "not_found", Do: func(w *apptest.World) (any, error) {
			card := w.Card("a")
			claimed := w.Claim(member)
			apptest.Done(purge(w, w.Admin, card)).OK(w.T)
			w.Mark()
			return w.Runs.Complete(w.Ctx, member, claimed.Run.ID, wire.Completion{})
		}},
		{Name: "its number is not given out again", Answer: "2", Events: "task.purged, task.created b", Do: func(w *apptest.World) (any, error) {
			err := purge(w, w.Admin, w.Card("a"))
			return w.Card("b").Number, err
		}},
	})
}

func TestAPurgedPlanTakesOnlyWhatWasForItAlone(t *testing.T) {
	w := apptest.New(t)
	other := w.WithPlan(wire.NewPlan{Name: "other"})
	confined, roamer := w.Token(wire.NewToken{Name: "inside", PlanID: w.Plan.ID}), w.Agent("roamer")
	for _, share := range []wire.NewShare{{Name: "alone"}, {Name: "both", PlanIDs: []string{other.Plan.ID}}} {
		apptest.Try(w.Shares.Create(w.Ctx, w.Admin, "", w.Plan.ID, share)).OK(t)
	}

	apptest.Done(w.Purge.Plan(w.Ctx, roamer, w.Plan.ID)).Refused(t, "forbidden")
	once := journal.WithKey(w.Ctx, "key", []byte("purge"))
	for range 2 {
		apptest.Done(w.Purge.Plan(once, w.Admin, w.Plan.ID)).OK(t)
	}
	apptest.Done(w.Purge.Plan(w.Ctx, w.Admin, w.Plan.ID)).Refused(t, "not_found")

	w.Again(confined).Refused(t, "unauthenticated")
	w.Again(roamer).OK(t)
	expect.Equal(t, "shares", w.Count(`SELECT count(*) FROM shares`), 1)
	left := apptest.Try(w.Shares.List(w.Ctx, w.Admin, other.Plan.ID, wire.Paging{})).OK(t).Items[0]
	expect.Equal(t, "the plans of the share that is left", left.PlanIDs, []string{other.Plan.ID})
	audit := w.Audit()
	expect.Equal(t, "the last entry of the audit log", audit[len(audit)-1].Action, "plan.purged")
	other.Happened("")
}
