package team_test

import (
	"context"
	"fmt"
	"math/rand/v2"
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

func TestAScheduleInWhichSomeoneShouldWaitHoldsOnceItIsApplied(t *testing.T) {
	w := apptest.Serial(t)
	long := w.Card("long", `"effort": 6, "assignee": "A"`)
	first := w.Card("first", `"effort": 1, "assignee": "B"`)
	second := w.Card("second", `"effort": 1, "assignee": "A"`, apptest.After(first))
	w.Card("third", `"effort": 8, "assignee": "B"`, apptest.After(second))
	expect.Equal(t, "as it stands", forecast(w).Makespan, 15.0)
	applied := schedule(w, wire.ScheduleSearch{Planning: applying}).OK(t)
	expect.Equal(t, "the finish, and the cards that wait", []any{applied.Makespan, len(applied.Holds), applied.Holds[0].TaskID}, []any{10.0, 1, long.ID})
	expect.Equal(t, "the forecast", forecast(w).Items, applied.Items)
}

func TestAnyScheduleIsTheForecastOnceItIsApplied(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	server := apptest.Serial(t)
	join(server, "A", `"slots": 2`)
	join(server, "B")
	for round := range 12 {
		w := server.WithPlan(wire.NewPlan{Name: fmt.Sprint("plan ", round)})
		var cards []wire.Task
		for n := range 9 {
			fields := []string{fmt.Sprintf(`"effort": %d, "priority": %d, "assignee": %q`, 1+dice.IntN(7), dice.IntN(12)/11, []string{"", "A", "B", "C"}[dice.IntN(4)])}
			if n > 0 && dice.IntN(3) > 0 {
				fields = append(fields, apptest.After(cards[dice.IntN(n)]))
			}
			cards = append(cards, w.Card(fmt.Sprint(n), fields...))
		}
		applied := schedule(w, wire.ScheduleSearch{Steps: 2000, Planning: applying}).OK(t)
		expect.Equal(t, w.Plan.Name, forecast(w).Makespan, applied.Makespan)
	}
}

func TestAScheduleKnowsWhoIsAwayWhatHasBegunAndWhatWasSplit(t *testing.T) {
	w := apptest.Serial(t)
	join(w, "Away", `"capacity": 0`)
	join(w, "Here")
	parent := w.Card("parent", `"effort": 4`)
	for _, half := range []string{"left", "right"} {
		w.Card(half, `"effort": 2, "priority": 1, "parent_id": "`+parent.ID+`"`)
	}
	w.Card("begun", `"effort": 3, "assignee": "Here", "status": "in_progress"`)
	for _, s := range []wire.Schedule{forecast(w), schedule(w, wire.ScheduleSearch{}).OK(t)} {
		times := apptest.Join(s.Items, func(at wire.Slot) string { return fmt.Sprint(at.Agent, ":", at.Start, "-", at.End) })
		expect.Equal(t, "the times", times, "Here:0-3 Here:3-5 Here:5-7 Here:7-7")
		expect.Equal(t, "the first and the last", s.Items[0].Title+" "+s.Items[3].Title, "begun parent")
	}
}
