package tasks_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/wire"
)

// abc makes three cards in todo, of which the last waits for the first.
func abc(w *apptest.World) (a, b, c wire.Task) {
	defer w.Mark()
	a, b = w.Card("a"), w.Card("b")
	return a, b, w.Card("c", apptest.After(a))
}

func TestPlacingAndLinkingCards(t *testing.T) {
	picture := func(w *apptest.World, _ wire.Task, err error) (any, error) { return w.Picture(), err }
	apptest.New(t).Run([]apptest.Scenario{
		{Name: "before a neighbour", Answer: "todo: a c b", Events: "task.moved c", Do: func(w *apptest.World) (any, error) {
			_, b, c := abc(w)
			task, err := w.Tasks.Move(w.Ctx, w.Admin, ref(c), wire.Move{Before: b.ID})
			return picture(w, task, err)
		}},
		{Name: "where it is already", Answer: "todo: a b c", Do: func(w *apptest.World) (any, error) {
			a, b, _ := abc(w)
			task, err := w.Tasks.Move(w.Ctx, w.Admin, ref(b), wire.Move{After: a.ID})
			return picture(w, task, err)
		}},
		{Name: "beside a card that has left the column", Refused: "neighbour_moved", Field: "after", Do: func(w *apptest.World) (any, error) {
			a, b, _ := abc(w)
			return w.Tasks.Move(w.Ctx, w.Admin, ref(b), wire.Move{After: a.ID, Status: "done"})
		}},
		{Name: "beside a card of another plan", Refused: "unknown_task", Field: "after", Do: func(w *apptest.World) (any, error) {
			a, _, _ := abc(w)
			return w.Tasks.Move(w.Ctx, w.Admin, ref(a), wire.Move{After: w.WithPlan(wire.NewPlan{Name: "other"}).Card("x").ID})
		}},
		{Name: "at an old version", Refused: "stale_version", Do: func(w *apptest.World) (any, error) {
			a, _, _ := abc(w)
			return w.Tasks.Move(w.Ctx, w.Admin, tasks.Ref{ID: a.ID, Versions: []int64{7}}, wire.Move{Status: "done"})
		}},
		{Name: "to done, which frees what waits", Answer: "ready", Events: "task.moved a, task.updated c", Do: func(w *apptest.World) (any, error) {
			a, _, c := abc(w)
			_, err := move(w, w.Admin, a, "done")
			return w.Task(c.ID).State, err
		}},
		{Name: "into a lane, as one change", Answer: "ops", Events: "task.moved b", Do: func(w *apptest.World) (any, error) {
			_, b, _ := abc(w)
			task, err := w.Tasks.MoveIntoLane(w.Ctx, w.Admin, ref(b), wire.Move{Status: "backlog"}, board.ByAssignee, "ops")
			return task.Assignee, err
		}},
		{Name: "a dependency that closes a loop", Refused: "dependency_cycle", Do: func(w *apptest.World) (any, error) {
			a, _, c := abc(w)
			return w.Tasks.AddDep(w.Ctx, w.Admin, ref(a), c.ID)
		}},
		{Name: "a restored card goes back to its place", Answer: "todo: a b c", Events: "task.archived b, task.restored b", Do: func(w *apptest.World) (any, error) {
			_, b, _ := abc(w)
			apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, ref(b))).OK(w.T)
			task, err := w.Tasks.Restore(w.Ctx, w.Admin, ref(b))
			return picture(w, task, err)
		}},
	})
}
