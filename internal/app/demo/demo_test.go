package demo_test

import (
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/app/demo"
	"github.com/planboard-dev/planboard/internal/review/feature"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func TestTheExampleIsAddedOnce(t *testing.T) {
	w := apptest.New(t)
	for range 2 {
		apptest.Done(demo.Add(w.Ctx, w.App, w.Admin)).OK(t)
	}
	plans := apptest.Try(w.Plans.List(w.Ctx, w.Admin, wire.ArchivedAny, wire.Paging{})).OK(t).Items
	expect.Equal(t, "the plans", apptest.Join(plans, func(plan wire.Plan) string { return plan.Name }), "release "+demo.PlanName)
	expect.Contains(t, w.On(plans[1]).Picture(), "Backlog: ", "To do: ", "In progress: ", "Review: ", "Done: ")
	scaling := apptest.Try(w.Review.Feature(w.Ctx, w.Admin, feature.Ref{PlanID: plans[1].ID, Doc: "scaling"}, wire.Paging{})).OK(t)
	expect.Equal(t, "the check on the whole feature", scaling.Wholes[0].Status, wire.WholePassed)
	outlook := apptest.Try(w.Team.Outlook(w.Ctx, w.Admin, plans[1].ID, wire.OutlookQuery{})).OK(t)
	expect.Equal(t, "the imported cards that give it a date", outlook.Samples, 60)
}
