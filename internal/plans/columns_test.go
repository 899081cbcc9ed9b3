package plans_test

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestEditingColumns(t *testing.T) {
	edit := func(w *apptest.World, column, fields string) (wire.Plan, error) {
		w.Mark()
		return w.Plans.UpdateColumn(w.Ctx, w.Admin, w.Plan.ID, column, apptest.Fields[wire.ColumnPatch](w.T, fields))
	}
	apptest.New(t).Run([]apptest.Scenario{
		{
			Name:   "a new column's kind is guessed",
			Answer: "backlog=backlog todo=ready in_progress=active review=review blocked=blocked QA=review done=done",
			Events: "plan.updated",
			Do: func(w *apptest.World) (any, error) {
				return layout(w.Plans.AddColumn(w.Ctx, w.Admin, w.Plan.ID, wire.NewColumn{Name: "QA", Before: "done"}))
			},
		},
		{Name: "a name that differs only in case and spacing", Refused: "duplicate_column", Field: "name", Do: func(w *apptest.World) (any, error) {
			return w.Plans.AddColumn(w.Ctx, w.Admin, w.Plan.ID, wire.NewColumn{Name: "In Progress"})
		}},
		{
			Name:   "a moved column keeps its kind",
			Answer: "todo=ready backlog=backlog in_progress=active review=review blocked=blocked done=done",
			Events: "plan.updated",
			Do:     func(w *apptest.World) (any, error) { return layout(edit(w, "backlog", `"after": "todo"`)) },
		},
		{Name: "an unknown column", Refused: "not_found", Do: func(w *apptest.World) (any, error) {
			return edit(w, "nowhere", `"name": "x"`)
		}},
		{Name: "a renamed column keeps its id and its cards", Answer: "Up next: a", Events: "plan.updated, task.updated a", Do: func(w *apptest.World) (any, error) {
			w.Card("a")
			plan, err := edit(w, "todo", `"name": "Up next"`)
			expect.Equal(w.T, "the column", plan.Columns[1], wire.Column{ID: w.Plan.Columns[1].ID, Name: "Up next", Kind: wire.KindReady})
			return w.Picture(), err
		}},
		{
			Name:   "a column that becomes done frees its cards' dependents",
			Answer: "ready",
			Events: "plan.updated, task.updated first, task.updated second",
			Do: func(w *apptest.World) (any, error) {
				second := w.Card("second", apptest.After(w.Card("first", `"status": "in_progress"`)))
				_, err := edit(w, "in_progress", `"kind": "done"`)
				return w.Task(second.ID).State, err
			},
		},
		{Name: "two columns swap names by their ids", Answer: "todo: a | backlog: b", Events: "plan.updated, task.updated a, task.updated b", Do: func(w *apptest.World) (any, error) {
			w.Card("a", `"status": "backlog"`)
			w.Card("b")
			w.Mark()
			old := w.Plan.Columns
			plan := w.Set(fmt.Sprintf(`"columns": ["done", {"id": %q, "name": "todo"}, {"id": %q, "name": "backlog"}]`, old[0].ID, old[1].ID))
			expect.Equal(w.T, "the column that was named", plan.Columns[0], old[5])
			return w.Picture(), nil
		}},
	})
}

func TestOfManyWhoAddOneColumnOneSucceeds(t *testing.T) {
	w := apptest.New(t)
	servers := []*apptest.World{w, w.Beside()}
	results := apptest.AtOnce(6, func(i int) error {
		_, err := servers[i%2].Plans.AddColumn(w.Ctx, w.Admin, w.Plan.ID, wire.NewColumn{Name: "QA"})
		return err
	})
	expect.Equal(t, "results", results, map[string]int{"ok": 1, "duplicate_column": 5})
	w.Happened("plan.updated")
}
