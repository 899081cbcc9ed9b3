package charts_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestTheOverviewCountsEachPlanThatItsReaderSees(t *testing.T) {
	w := apptest.New(t)
	running := w.Card("running")
	w.Claim(w.Admin)
	w.Card("waiting", apptest.After(running), `"due": "2020-01-01"`)
	w.Edit(w.Card("done", `"due": "2020-01-01"`).ID, `"status": "done"`)
	apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, tasks.Ref{ID: w.Card("archived", `"due": "2020-01-01"`).ID})).OK(t)
	w.WithPlan(wire.NewPlan{Name: "private", Private: true}).Card("secret")
	empty := w.WithPlan(wire.NewPlan{Name: "empty"}).Plan

	viewer := w.Viewer()
	got := apptest.All(t, 1, func(p wire.Paging) (wire.List[wire.PlanSummary], error) { return w.Charts.Overview(w.Ctx, viewer, p) })
	expect.Equal(t, "the overview", got, []wire.PlanSummary{
		{ID: w.Plan.ID, Name: "release", Total: 3, Stages: wire.Stages{Ready: 1, Active: 1, Done: 1}, Running: 1, Overdue: 1, DoneLastWeek: 1},
		{ID: empty.ID, Name: "empty"},
	})
}
