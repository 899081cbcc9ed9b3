package team_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// schedule is for tests that are not parallel, since the cap on searches is the process's.
func schedule(w *apptest.World, in wire.ScheduleSearch) apptest.Answer[wire.Schedule] {
	return apptest.Try(w.Team.Schedule(w.Ctx, w.Admin, w.Plan.ID, in))
}

func forecast(w *apptest.World) wire.Schedule {
	w.T.Helper()
	return apptest.Try(w.Team.Forecast(w.Ctx, w.Admin, w.Plan.ID)).OK(w.T)
}

func resolve(w *apptest.World, how wire.Planning) wire.Resolution {
	w.T.Helper()
	return apptest.Try(w.Team.Resolve(w.Ctx, w.Admin, w.Plan.ID, wire.Resolve{Planning: how})).OK(w.T)
}

func conflicts(w *apptest.World) []wire.PlanConflict {
	return apptest.All(w.T, 1, func(p wire.Paging) (wire.List[wire.PlanConflict], error) {
		return w.Team.Conflicts(w.Ctx, w.Admin, w.Plan.ID, p)
	})
}

func TestAScheduleIsAppliedAsItWasPreviewed(t *testing.T) {
	w := apptest.Serial(t)
	e, f := join(w, "E", `"capabilities": ["Go"]`), join(w, "F", `"capabilities": ["sql"]`)
	w.Card("chore", `"effort": 3, "capabilities": ["go"]`)
	design := w.Card("design", `"capabilities": ["go"]`)
	build := w.Card("build", `"effort": 4, "capabilities": ["SQL"]`, apptest.After(design))
	w.Card("port", `"capabilities": ["rust"]`)
	w.Mark()
	expect.Equal(t, "as it stands", forecast(w).Makespan, 8.0)

	preview := schedule(w, wire.ScheduleSearch{}).OK(t)
	expect.Equal(t, "the makespan", preview.Makespan, 5.0)
	expect.Equal(t, "the critical path", preview.CriticalPath, []string{design.ID, build.ID})
	expect.Equal(t, "what is left out", preview.Unscheduled[0].Reason, "no agent has the capability rust")
	w.Happened("")

	applied := schedule(w, wire.ScheduleSearch{Steps: preview.Steps, Planning: wire.Planning{Apply: true, Basis: preview.Basis}}).OK(t)
	expect.Equal(t, "what was applied", applied.Items, preview.Items)
	expect.Equal(t, "the board", w.Picture(), "todo: design chore build port")
	expect.Equal(t, "the owners", owners(w), "chore:E design:E build:F port:")
	expect.Equal(t, "as it now stands", forecast(w).Makespan, 5.0)

	expect.Equal(t, "a claim before its dependency", w.Claim(f), nil)
	w.Complete(e, w.Claim(e))
	expect.Equal(t, "and after it", w.Claim(f).Task.Title, "build")
}

func TestOnlyTwoSearchesRunAtOnce(t *testing.T) {
	w := apptest.Serial(t)
	join(w, "A", `"slots": 2`)
	for range 3 {
		w.Card("odd", `"effort": 2.01`) // three do not go evenly into two, and the bound cannot tell
	}
	w.Card("small", `"effort": 0.01`)

	// The searches go on until a third has been refused.
	ctx, stop := context.WithCancel(w.Ctx)
	defer stop()
	results := apptest.AtOnce(3, func(int) error {
		defer stop()
		return apptest.Try(w.Team.Schedule(ctx, w.Admin, w.Plan.ID, wire.ScheduleSearch{BudgetMS: wire.Set(30_000)})).Err
	})
	expect.Equal(t, "refused", results["busy"], 1)
}

func TestResolvingKeepsTheFirstCardsAndLeavesARunningOne(t *testing.T) {
	w := apptest.New(t)
	d := join(w, "D", `"capacity": 5`)
	var last wire.Task
	for _, title := range []string{"a", "b", "c", "d"} {
		last = w.Card(title, `"effort": 2, "assignee": "D"`)
	}
	found := conflicts(w)
	expect.Equal(t, "the conflict", []any{len(found), found[0].Type, found[0].Agent, found[0].Excess}, []any{1, wire.CapacityExceeded, "D", 3.0})

	w.Claim(d, fmt.Sprintf(`"task_id": %q`, last.ID))
	join(w, "E", `"capacity": 2`)
	w.Mark()
	resolve(w, wire.Planning{})
	w.Happened("")
	expect.Equal(t, "what remains", len(resolve(w, applying).Remaining), 0)
	expect.Equal(t, "the owners", owners(w), "a:D b:E c: d:D")

	first, second := w.Card("train", `"resources": ["gpu"], "due": "2020-01-01"`), w.Card("tune", `"resources": ["gpu"]`)
	resolve(w, applying)
	expect.Equal(t, "the later contender", w.Task(second.ID).State, wire.StateWaiting)
	expect.Equal(t, "the date has moved", *w.Task(first.ID).Due > "2020-01-01", true)
	expect.Equal(t, "conflicts left", len(conflicts(w)), 0)
}
