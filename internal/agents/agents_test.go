package agents_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func entry(w *apptest.World, by auth.Actor, name string) wire.AgentInfo {
	w.T.Helper()
	all := apptest.All(w.T, 1, func(p wire.Paging) (wire.List[wire.AgentInfo], error) { return w.Agents.List(w.Ctx, by, p) })
	i := slices.IndexFunc(all, func(agent wire.AgentInfo) bool { return agent.Name == name })
	if i < 0 {
		w.T.Fatalf("%s is not in the registry", name)
	}
	return all[i]
}

func TestWhoMayChangeAnEntry(t *testing.T) {
	w := apptest.New(t)
	coder := w.Agent("coder")
	apptest.Try(w.Agents.Register(w.Ctx, coder, "coder", wire.Registration{})).OK(t)
	for name, row := range map[string]struct {
		by   auth.Actor
		want string
	}{
		"the agent itself":       {coder, "ok"},
		"an admin of the server": {w.Admin, "ok"},
		"another agent":          {w.Agent("other"), "forbidden"},
		"a viewer of that name":  {w.Token(wire.NewToken{Name: "coder", Role: wire.RoleViewer}), "forbidden"},
		"the admin of one plan":  {w.Token(wire.NewToken{Name: "lead", Role: wire.RoleAdmin, PlanID: w.Plan.ID}), "forbidden"},
	} {
		for change, answer := range map[string]apptest.Answer[wire.AgentInfo]{
			"registers": apptest.Try(w.Agents.Register(w.Ctx, row.by, "coder", wire.Registration{})),
			"describes": apptest.Try(w.Agents.Describe(w.Ctx, row.by, "coder", wire.AgentPatch{})),
			"pauses":    apptest.Try(w.Agents.Pause(w.Ctx, row.by, "coder", wire.NewAgentPause{Reason: "no quota", ForS: 60})),
			"signs off": apptest.Try(w.Agents.SignOff(w.Ctx, row.by, "coder")),
		} {
			expect.Equal(t, name+" "+change, apptest.Code(answer.Err), row.want)
		}
	}
	w.Happened("")
}

func TestWhatAChangeKeeps(t *testing.T) {
	// Each scenario has an agent of its own, which has registered and then paused.
	change := func(do func(w *apptest.World, self auth.Actor) (wire.AgentInfo, error)) func(*apptest.World) (any, error) {
		return func(w *apptest.World) (any, error) {
			self := w.Agent(w.Plan.ID)
			known := apptest.Fields[wire.Registration](w.T, `"capabilities": ["go"], "capacity": 4, "slots": 2, "repos": ["app"]`)
			apptest.Try(w.Agents.Register(w.Ctx, self, "", known)).OK(w.T)
			apptest.Try(w.Agents.Pause(w.Ctx, self, "", wire.NewAgentPause{Reason: "no quota", ForS: 600})).OK(w.T)
			a, err := do(w, self)
			return fmt.Sprintf("%v capacity=%v slots=%d %v paused=%t", a.Capabilities, a.Capacity, a.Slots, a.Repos, a.Paused != nil), err
		}
	}
	register := func(fields string) func(*apptest.World) (any, error) {
		return change(func(w *apptest.World, self auth.Actor) (wire.AgentInfo, error) {
			return w.Agents.Register(w.Ctx, self, "", apptest.Fields[wire.Registration](w.T, fields))
		})
	}
	describe := func(fields string) func(*apptest.World) (any, error) {
		return change(func(w *apptest.World, self auth.Actor) (wire.AgentInfo, error) {
			return w.Agents.Describe(w.Ctx, self, "", apptest.Fields[wire.AgentPatch](w.T, fields))
		})
	}
	apptest.New(t).Run([]apptest.Scenario{
		{Name: "registering replaces all, and ends a pause", Do: register(``), Answer: "[] capacity=10 slots=1 [] paused=false"},
		{Name: "a runner keeps the capacity that it was given", Do: register(`"runner": true`), Answer: "[] capacity=4 slots=1 [] paused=false"},
		{Name: "describing keeps the rest, and the pause", Do: describe(`"capacity": 0`), Answer: "[go] capacity=0 slots=2 [app] paused=true"},
		{Name: "null clears the capabilities", Do: describe(`"capabilities": null`), Answer: "[] capacity=4 slots=2 [app] paused=true"},
		{Name: "no slots", Do: describe(`"slots": 0`), Refused: "invalid_value", Field: "slots"},
		{Name: "a negative capacity", Do: register(`"capacity": -1`), Refused: "invalid_value", Field: "capacity"},
		{Name: "a pause of over a day", Refused: "invalid_value", Field: "for_s", Do: func(w *apptest.World) (any, error) {
			return w.Agents.Pause(w.Ctx, w.Admin, "coder", wire.NewAgentPause{Reason: "no quota", ForS: 24*3600 + 1})
		}},
		{Name: "signing off a stranger", Refused: "not_found", Do: func(w *apptest.World) (any, error) {
			return w.Agents.SignOff(w.Ctx, w.Admin, "stranger")
		}},
	})
}

func TestWhenAnAgentIsOnline(t *testing.T) {
	w := apptest.New(t)
	ops := w.Agent("ops")
	online := func(when string, want bool) {
		t.Helper()
		expect.Equal(t, "online "+when, entry(w, w.Admin, "ops").Online, want)
	}
	const silence = `UPDATE agents SET last_seen_at = now() - interval '91 seconds'`

	apptest.Try(w.Agents.Register(w.Ctx, w.Admin, "ops", wire.Registration{})).OK(t)
	online("when an admin has added it", false)
	w.Claim(ops)
	online("when it has asked for a card", true)
	apptest.Try(w.Agents.SignOff(w.Ctx, ops, "")).OK(t)
	online("when it has signed off", false)
	w.Claim(ops)
	online("when it is back", true)
	w.SQL(silence)
	online("after a silence", false)
	w.Card("a")
	w.Claim(ops)
	w.SQL(silence)
	online("while it has a run", true)
}

func TestALoadCountsOnlyThePlansThatItsReaderSees(t *testing.T) {
	w := apptest.New(t)
	ops := w.Agent("ops")
	w.Card("running", `"effort": 1`)
	w.Claim(ops)
	w.Card("assigned", `"assignee": "ops", "effort": 2`)
	w.Card("done", `"assignee": "ops", "effort": 100, "status": "done"`)
	private := w.WithPlan(wire.NewPlan{Name: "private", Private: true})
	private.Card("secret", `"effort": 4`)
	private.Claim(w.Admin, `"agent": "ops"`)

	seen := func(by auth.Actor) string {
		agent := entry(w, by, "ops")
		return fmt.Sprint(agent.Load, " ", apptest.Join(agent.Working, func(work wire.Work) string { return work.Title }))
	}
	expect.Equal(t, "an admin's view", seen(w.Admin), "7 running secret")
	expect.Equal(t, "a viewer's", seen(w.Viewer()), "3 running")
}

func TestAssigneesAreAgentsPeopleOrUnknown(t *testing.T) {
	w := apptest.New(t)
	w.Person("ana", wire.RoleMember)
	for _, name := range []string{"ops", "ops", "ana", "typo", ""} {
		w.Card("card", fmt.Sprintf(`"assignee": %q`, name))
	}
	w.Claim(w.Agent("ops"))
	got := apptest.All(t, 2, func(p wire.Paging) (wire.List[wire.Assignee], error) {
		return w.Agents.Assignees(w.Ctx, w.Admin, w.Plan.ID, p)
	})
	expect.Equal(t, "assignees", got, []wire.Assignee{
		{Name: "ana", Kind: "person", Tasks: map[wire.State]int{"ready": 1}},
		{Name: "ops", Kind: "agent", Online: true, Tasks: map[wire.State]int{"ready": 1, "running": 1}},
		{Name: "typo", Kind: "unknown", Tasks: map[wire.State]int{"ready": 1}},
	})
}
