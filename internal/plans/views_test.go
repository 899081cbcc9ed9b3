package plans_test

import (
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func save(w *apptest.World, name, query string) (wire.SavedView, error) {
	return w.Plans.SaveView(w.Ctx, w.Admin, w.Plan.ID, wire.NewSavedView{Name: name, Query: query})
}

func TestSavedViews(t *testing.T) {
	apptest.New(t).Run([]apptest.Scenario{
		{Name: "saving under a name again replaces the view", Answer: "label=bug&lanes=assignee", Do: func(w *apptest.World) (any, error) {
			first := apptest.Try(save(w, "bugs", "label=x")).OK(w.T)
			second, err := save(w, "bugs", "?lanes=assignee&label=bug")
			expect.Equal(w.T, "the id", second.ID, first.ID)
			expect.Equal(w.T, "the list", apptest.Try(w.Plans.Views(w.Ctx, w.Admin, w.Plan.ID)).OK(w.T).Items, []wire.SavedView{second})
			return second.Query, err
		}},
		{Name: "a query that is none", Refused: "invalid_value", Field: "query", Do: func(w *apptest.World) (any, error) {
			return save(w, "bugs", "label=%zz")
		}},
		{Name: "a viewer saves none", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return w.Plans.SaveView(w.Ctx, w.Viewer(), w.Plan.ID, wire.NewSavedView{Name: "bugs"})
		}},
		{Name: "deleting twice", Refused: "not_found", Do: func(w *apptest.World) (any, error) {
			view := apptest.Try(save(w, "bugs", "")).OK(w.T)
			apptest.Try(w.Plans.DeleteView(w.Ctx, w.Admin, w.Plan.ID, view.ID)).OK(w.T)
			return w.Plans.DeleteView(w.Ctx, w.Admin, w.Plan.ID, view.ID)
		}},
		{Name: "a full plan takes no more, but its views can be replaced", Do: func(w *apptest.World) (any, error) {
			apptest.Try(save(w, "first", "")).OK(w.T)
			results := apptest.AtOnce(102, func(i int) error { return apptest.Try(save(w, fmt.Sprint("view ", i), "")).Err })
			expect.Equal(w.T, "results", results, map[string]int{"ok": 99, "too_many": 3})
			return save(w, "first", "label=bug")
		}},
	})
}
