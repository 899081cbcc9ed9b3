package team_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// join registers a new agent, with fields as JSON members.
func join(w *apptest.World, name string, fields ...string) auth.Actor {
	w.T.Helper()
	agent := w.Agent(name)
	apptest.Try(w.Agents.Register(w.Ctx, agent, name, apptest.Fields[wire.Registration](w.T, fields...))).OK(w.T)
	return agent
}

func owners(w *apptest.World) string {
	return apptest.Join(w.Cards(), func(card wire.Task) string { return card.Title + ":" + card.Assignee })
}

var applying = wire.Planning{Apply: true}

func allocate(w *apptest.World, by auth.Actor, in wire.Allocate) apptest.Answer[wire.Allocation] {
	return apptest.Try(w.Team.Allocate(w.Ctx, by, w.Plan.ID, in))
}

func TestAnAllocationIsAppliedOnlyWhileItsPreviewHolds(t *testing.T) {
	w := apptest.New(t)
	k := join(w, "K")
	join(w, "L")
	first := w.Card("a", `"effort": 2`)
	w.Card("b", `"effort": 2`)
	w.Mark()
	named := allocate(w, k, wire.Allocate{Strategy: wire.Auction, Planning: wire.Planning{Agents: []string{"L", "K"}}}).OK(t)
	expect.Equal(t, "who wins a tie", named.Assignments[0].Agent, "L")
	w.Happened("")

	preview := func() wire.Allocate {
		basis := allocate(w, k, wire.Allocate{}).OK(t).Basis
		return wire.Allocate{Strategy: wire.Auction, Planning: wire.Planning{Apply: true, Basis: basis}}
	}
	stale := preview()
	w.Edit(first.ID, `"title": "c"`)
	allocate(w, k, stale).Refused(t, "plan_changed")
	w.Happened("task.updated a")

	fresh, once := preview(), journal.WithKey(w.Ctx, "key", []byte("allocate"))
	applied := apptest.Try(w.Team.Allocate(once, k, w.Plan.ID, fresh)).OK(t)
	expect.Equal(t, "a repeat under its key", apptest.Try(w.Team.Allocate(once, k, w.Plan.ID, fresh)).OK(t), applied)
	allocate(w, k, fresh).Refused(t, "plan_changed")
	w.Happened("task.updated a, task.updated b, task_assignment a, task_assignment b")
	expect.Equal(t, "the owners", owners(w), "c:K b:L")
	expect.Contains(t, inbox(w, k, 0)[0].Body, `#1 "c" is yours: K bid the most`)
}

func TestALeaversCardsAreFreedAndEveryoneIsTold(t *testing.T) {
	w := apptest.New(t)
	k := join(w, "K")
	join(w, "L")
	w.Card("a", `"assignee": "L"`)
	w.Card("b", `"assignee": "L", "status": "done"`)
	since := w.Mark()

	apptest.Try(w.Team.Leave(w.Ctx, k, "L")).Refused(t, "forbidden")
	lead := w.Token(wire.NewToken{Name: "lead", Role: wire.RoleAdmin, PlanID: w.Plan.ID})
	apptest.Try(w.Team.Leave(w.Ctx, lead, "L")).Refused(t, "forbidden")
	expect.Equal(t, "freed", len(apptest.Try(w.Team.Leave(w.Ctx, w.Admin, "L")).OK(t).Freed), 1)
	expect.Contains(t, inbox(w, k, since)[0].Body, "L has left, so #1 is free")

	allocate(w, k, wire.Allocate{Planning: applying}).OK(t)
	expect.Equal(t, "after allocating again", owners(w), "a:K b:L")
}

func TestProgressIsCountedInAllAndForEachAgent(t *testing.T) {
	w := apptest.New(t)
	w.Card("a", `"assignee": "K", "effort": 2, "status": "done"`)
	w.Card("b", `"assignee": "K", "effort": 2`)
	w.Card("c")
	w.Card("d")
	send(w, w.Admin, wire.StatusUpdate, `"body": "half way"`).OK(t)
	progress := apptest.Try(w.Team.Progress(w.Ctx, w.Admin, w.Plan.ID)).OK(t)
	expect.Equal(t, "percent, messages and ready", []any{progress.Percent, progress.Messages, progress.ByState[wire.StateReady]}, []any{25.0, 1, 3})
	expect.Equal(t, "K's", progress.ByAgent["K"], wire.Tally{Total: 2, Done: 1, Percent: 50, Effort: 4, EffortDone: 2})
}

func TestARunSharesOutOnlyItsOwnCardsParts(t *testing.T) {
	w := apptest.New(t)
	lead := join(w, "lead", `"capacity": 1`)
	join(w, "hand")
	goal := w.Card("goal")
	w.Card("other")
	run := w.Bearer(w.Claim(lead).Token)
	part := apptest.Fields[wire.NewTask](t, fmt.Sprintf(`"title": "part", "parent_id": %q`, goal.ID))
	apptest.Try(w.Tasks.Create(w.Ctx, run, w.Plan.ID, part)).OK(t)

	allocate(w, run, wire.Allocate{Planning: applying}).Refused(t, "forbidden")
	allocate(w, run, wire.Allocate{ParentID: goal.ID, Planning: applying}).OK(t)
	expect.Equal(t, "the owners", owners(w), "goal: other: part:hand")
}

func TestARunnerGetsNoCardInARepositoryThatItLacks(t *testing.T) {
	for name, plan := range map[string]func(*apptest.World) error{
		"allocate": func(w *apptest.World) error { return allocate(w, w.Admin, wire.Allocate{Planning: applying}).Err },
		"schedule": func(w *apptest.World) error { return schedule(w, wire.ScheduleSearch{Planning: applying}).Err },
	} {
		t.Run(name, func(t *testing.T) {
			w := apptest.Serial(t) // as every test that searches is
			join(w, "bare", `"runner": true`)
			join(w, "coder", `"runner": true, "repos": ["app"]`)
			w.Card("a", `"workspace": "repo:app"`)
			w.Card("b", `"workspace": "repo:app"`)
			w.Card("c", `"workspace": "repo:site"`)
			apptest.Done(plan(w)).OK(t)
			expect.Equal(t, "the owners", owners(w), "a:coder b:coder c:")

			join(w, "person")
			w.Card("d", `"workspace": "repo:site", "assignee": "bare"`)
			expect.Contains(t, resolve(w, applying).Items[0].Detail, "repo:site")
			expect.Equal(t, "after resolving", owners(w), "a:coder b:coder c: d:person")
		})
	}
}

func TestAnAgentGetsNoCardThatAsksForAModelWhichItLacks(t *testing.T) {
	w := apptest.New(t)
	join(w, "bare", `"runner": true`)
	join(w, "coder", `"runner": true, "models": ["large"]`)
	w.Card("a", `"model": "large"`)
	w.Card("b", `"model": "large"`)
	w.Card("c", `"model": "huge"`)
	allocate(w, w.Admin, wire.Allocate{Planning: applying}).OK(t)
	expect.Equal(t, "the owners", owners(w), "a:coder b:coder c:")
}

func TestOnlyThoseWhoCanClaimInAPlanAreGivenItsCards(t *testing.T) {
	open := apptest.New(t)
	private := open.WithPlan(wire.NewPlan{Name: "private", Private: true})
	for _, token := range []wire.NewToken{
		{Name: "roamer"}, {Name: "lander"}, {Name: "insider", PlanID: private.Plan.ID},
		{Name: "both", PlanID: private.Plan.ID}, {Name: "both", PlanID: open.Plan.ID},
	} {
		apptest.Try(open.Agents.Register(open.Ctx, open.Token(token), "", wire.Registration{LandsOnly: token.Name == "lander"})).OK(t)
	}
	open.Person("person", wire.RoleMember)
	for _, name := range []string{"person", "tokenless", "lander"} {
		apptest.Try(open.Agents.Describe(open.Ctx, open.Admin, name, wire.AgentPatch{})).OK(t)
	}

	for w, want := range map[*apptest.World]string{open: "both person roamer tokenless", private: "both insider tokenless"} {
		for range 6 {
			w.Card("card")
		}
		allocated := apptest.Join(allocate(w, w.Admin, wire.Allocate{}).OK(t).Assignments, func(a wire.Assignment) string { return a.Agent })
		scheduled := apptest.Join(forecast(w).Items, func(slot wire.Slot) string { return slot.Agent })
		for _, names := range []string{allocated, scheduled} {
			expect.Equal(t, "who is given cards", slices.Compact(slices.Sorted(strings.FieldsSeq(names))), strings.Fields(want))
		}
	}

	for name, code := range map[string]string{"lander": "lands_only", "insider": "no_access"} {
		allocate(open, open.Admin, wire.Allocate{Planning: wire.Planning{Agents: []string{name}}}).Refused(t, code)
		card := open.Card(name, fmt.Sprintf(`"assignee": %q`, name))
		expect.Equal(t, "why it waits", apptest.Try(open.Runs.Diagnose(open.Ctx, open.Admin, open.Plan.ID, card)).OK(t)[0].Code, code)
		unscheduled := apptest.Join(forecast(open).Unscheduled, func(left wire.LeftOut) string { return left.Title })
		expect.Contains(t, unscheduled, name)
	}
}

func TestWhereAgentsTakeOnlyLabelledCardsTheOthersAreNotProposedForThem(t *testing.T) {
	workflow := wire.WorkflowFields{AgentsTake: wire.Set(wire.TakeAssigned), AgentLabel: wire.Set("agent")}
	w := apptest.New(t).WithPlan(wire.NewPlan{Name: "mixed", WorkflowFields: workflow})
	join(w, "bot")
	w.Card("theirs", `"labels": ["agent"]`)
	w.Card("ours")
	expect.Contains(t, allocate(w, w.Admin, wire.Allocate{Planning: applying}).OK(t).Unassigned[0].Reason, "labelled")
	expect.Equal(t, "with no person", owners(w), "theirs:bot ours:")
	apptest.Try(w.Agents.Register(w.Ctx, w.Admin, "ana", wire.Registration{})).OK(t)
	allocate(w, w.Admin, wire.Allocate{Planning: applying}).OK(t)
	expect.Equal(t, "with one", owners(w), "theirs:bot ours:ana")
}
