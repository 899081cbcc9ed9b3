package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// squad is a plan, with a way to add cards and agents to it in JSON.
type squad struct {
	*webtest.Client
	plan string
}

func startSquad(t *testing.T) squad {
	c, plan := start(t)
	return squad{c, plan.ID}
}

func (c squad) at(rest string) string { return "/plans/" + c.plan + rest }

func (c squad) card(title, fields string, args ...any) wire.Task {
	return webtest.OK[wire.Task](c.Do("POST "+c.at("/tasks"), fmt.Sprintf(`{"title": %q, "status": "todo", %s}`, title, fmt.Sprintf(fields, args...))))
}

// join registers an agent, and returns the squad as that agent.
func (c squad) join(name, registration string) squad {
	agent, _ := c.NewToken(wire.NewToken{Name: name})
	webtest.OK[wire.AgentInfo](agent.Do("PUT /agents/"+name, registration))
	return squad{agent, c.plan}
}

func (c squad) owners() string {
	var owners []string
	for _, task := range webtest.All[wire.Task](c.Client, c.at("/tasks")) {
		owners = append(owners, task.Title+":"+task.Assignee)
	}
	return strings.Join(owners, " ")
}

func (c squad) claim() *wire.Claimed {
	res := c.Do("POST "+c.at("/claim"), nil)
	if res.Status == http.StatusNoContent {
		return nil
	}
	return webtest.OK[*wire.Claimed](res)
}

func (c squad) finish(claimed *wire.Claimed) {
	webtest.OK[wire.Run](c.Do("POST /runs/"+claimed.Run.ID+"/complete", nil))
}

func TestThePlannerGivesARunnerNoCardInARepositoryThatItLacks(t *testing.T) {
	for _, route := range []string{"/allocate", "/schedule"} {
		t.Run(route, func(t *testing.T) {
			c := startSquad(t)
			c.join("bare", `{"runner": true}`)
			c.join("coder", `{"runner": true, "repos": ["app"]}`)
			c.card("a", `"workspace": "repo:app"`)
			c.card("b", `"workspace": "repo:app"`)
			c.card("c", `"workspace": "repo:site"`)
			expect.Equal(t, "status", c.Do("POST "+c.at(route), `{"apply": true}`).Status, 200)
			expect.Equal(t, "owners", c.owners(), "a:coder b:coder c:")

			c.join("person", `{}`)
			c.card("d", `"workspace": "repo:site", "assignee": "bare"`)
			conflict := webtest.OK[wire.Resolution](c.Do("POST "+c.at("/conflicts/resolve"), `{"apply": true}`)).Items[0]
			expect.Contains(t, conflict.Detail, "repo:site")
			expect.Equal(t, "owners", c.owners(), "a:coder b:coder c: d:person")
		})
	}
}

func TestOnlyThoseWhoCanClaimInAPlanAreGivenItsCards(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t)
	admin, open, private := server.Admin, server.Admin.Plan("open").ID, server.Admin.PrivatePlan("private").ID
	for _, token := range []wire.NewToken{
		{Name: "roamer"}, {Name: "lander"}, {Name: "insider", PlanID: private}, {Name: "both", PlanID: private}, {Name: "both", PlanID: open},
	} {
		agent, _ := admin.NewToken(token)
		webtest.OK[wire.AgentInfo](agent.Do("PUT /agents/"+token.Name, wire.Registration{LandsOnly: token.Name == "lander"}))
	}
	server.Invite("person", wire.RoleMember)
	for _, name := range []string{"person", "tokenless", "lander"} {
		webtest.OK[wire.AgentInfo](admin.Do("PATCH /agents/"+name, `{"capacity": 10}`))
	}
	for plan, want := range map[string]string{open: "both person roamer tokenless", private: "both insider tokenless"} {
		for range 6 {
			admin.Task(plan, "card", "todo")
		}
		var allocated, scheduled []string
		for _, given := range webtest.OK[wire.Allocation](admin.Do("POST /plans/"+plan+"/allocate", nil)).Assignments {
			allocated = append(allocated, given.Agent)
		}
		for _, slot := range webtest.OK[wire.Schedule](admin.Do("GET /plans/"+plan+"/forecast", nil)).Items {
			scheduled = append(scheduled, slot.Agent)
		}
		for _, names := range [][]string{allocated, scheduled} {
			slices.Sort(names)
			expect.Equal(t, "who is given cards", strings.Join(slices.Compact(names), " "), want)
		}
	}

	for name, code := range map[string]string{"lander": "lands_only", "insider": "no_access"} {
		admin.Do("POST /plans/"+open+"/schedule", `{"agents": ["`+name+`"]}`).Refused(422, code)
		task := admin.Patch(admin.Task(open, name, "todo").ID, `{"assignee": "`+name+`"}`)
		found := webtest.All[wire.Diagnosis](admin, "/plans/"+open+"/diagnostics")
		expect.Equal(t, "why it waits", found[slices.IndexFunc(found, func(d wire.Diagnosis) bool { return d.TaskID == task.ID })].Code, code)
		left := webtest.OK[wire.Schedule](admin.Do("GET /plans/"+open+"/forecast", nil)).Unscheduled
		expect.Equal(t, "it has no time", slices.ContainsFunc(left, func(l wire.LeftOut) bool { return l.TaskID == task.ID }), true)
	}
}

func TestAnAllocationIsPreviewedAndAppliedOnlyWhileItHolds(t *testing.T) {
	c := startSquad(t)
	k := c.join("K", `{}`)
	c.join("L", `{}`)
	var first wire.Task
	for _, title := range []string{"a", "b", "c", "d"} {
		first = c.card(title, `"effort": 2`)
	}
	seq := head(c.Client, c.plan)
	preview := webtest.OK[wire.Allocation](k.Do("POST "+c.at("/allocate"), `{"strategy": "auction", "agents": ["L", "K"]}`))
	expect.Equal(t, "the first, and the log", fmt.Sprint(preview.Assignments[0].Agent, head(c.Client, c.plan)), fmt.Sprint("L", seq))

	apply := func(basis string) webtest.Response {
		return k.Do("POST "+c.at("/allocate"), fmt.Sprintf(`{"strategy": "auction", "apply": true, "basis": %q}`, basis), "Idempotency-Key", basis)
	}
	stale := webtest.OK[wire.Allocation](k.Do("POST "+c.at("/allocate"), nil)).Basis
	c.Patch(first.ID, `{"title": "e"}`)
	apply(stale).Refused(409, "plan_changed")
	expect.Equal(t, "after the refusal", c.owners(), "a: b: c: e:")
	fresh := webtest.OK[wire.Allocation](k.Do("POST "+c.at("/allocate"), nil)).Basis
	expect.Equal(t, "a repeat", webtest.OK[wire.Allocation](apply(fresh)), webtest.OK[wire.Allocation](apply(fresh)))
	expect.Equal(t, "the owners", c.owners(), "a:K b:L c:K e:L")
	expect.Contains(t, k.inbox(0)[1].Body, `#3 "c" is yours: K bid the most`)

	k.finish(k.claim())
	progress := webtest.OK[wire.Progress](c.Do("GET "+c.at("/progress"), nil))
	expect.Equal(t, "progress", []any{progress.Percent, progress.Messages, progress.ByState[wire.StateReady], progress.ByAgent["K"]},
		[]any{25.0, 4, 3, wire.Tally{Total: 2, Done: 1, Percent: 50, Effort: 4, EffortDone: 2}})

	k.Do("DELETE /agents/L", nil).Refused(403, "forbidden")
	expect.Equal(t, "freed by leaving", len(webtest.OK[wire.Leaver](c.Do("DELETE /agents/L", nil)).Freed), 2)
	expect.Contains(t, k.inbox(0)[2].Body, "L has left, so #2 is free")
	c.Do("POST "+c.at("/allocate"), `{"apply": true}`)
	expect.Equal(t, "after allocating again", c.owners(), "a:K b:K c:K e:K")
}

func TestAScheduleIsAppliedAsItWasPreviewed(t *testing.T) {
	c := startSquad(t)
	e, f := c.join("E", `{"capabilities": ["Go"]}`), c.join("F", `{"capabilities": ["sql"]}`)
	c.card("chore", `"effort": 3, "capabilities": ["go"]`)
	design := c.card("design", `"capabilities": ["go"]`)
	build := c.card("build", `"effort": 4, "capabilities": ["SQL"], "deps": [%q]`, design.ID)
	c.card("port", `"capabilities": ["rust"]`)
	expect.Equal(t, "as it stands", webtest.OK[wire.Schedule](c.Do("GET "+c.at("/forecast"), nil)).Makespan, 8.0)

	preview := webtest.OK[wire.Schedule](c.Do("POST "+c.at("/schedule"), nil))
	expect.Equal(t, "the schedule", []any{preview.Makespan, preview.CriticalPath, preview.Unscheduled[0].Reason},
		[]any{5.0, []string{design.ID, build.ID}, "no agent has the capability rust"})
	applied := webtest.OK[wire.Schedule](c.Do("POST "+c.at("/schedule"), fmt.Sprintf(`{"apply": true, "basis": %q, "steps": %d}`, preview.Basis, preview.Steps)))
	expect.Equal(t, "what was applied", applied.Items, preview.Items)
	expect.Equal(t, "the board", c.Picture(c.plan)+"; "+c.owners(), "todo: design chore build port; chore:E design:E build:F port:")
	expect.Equal(t, "as it now stands", webtest.OK[wire.Schedule](c.Do("GET "+c.at("/forecast"), nil)).Makespan, 5.0)

	expect.Equal(t, "a claim before its dependency", f.claim(), nil)
	e.finish(e.claim())
	expect.Equal(t, "and after it", f.claim().Task.Title, "build")
}

func TestResolvingKeepsTheFirstCardsAndLeavesARunningOne(t *testing.T) {
	c := startSquad(t)
	d := c.join("D", `{"capacity": 5}`)
	var last wire.Task
	for _, title := range []string{"a", "b", "c", "d"} {
		last = c.card(title, `"effort": 2, "assignee": "D"`)
	}
	conflicts := webtest.All[wire.PlanConflict](c.Client, c.at("/conflicts"))
	expect.Equal(t, "the conflict", fmt.Sprint(len(conflicts), conflicts[0].Type, conflicts[0].Agent, conflicts[0].Excess), "1capacity_exceededD3")
	d.Do("POST "+c.at("/claim"), wire.Claim{TaskID: last.ID})
	c.join("E", `{"capacity": 2}`)
	c.Do("POST "+c.at("/conflicts/resolve"), nil)
	expect.Equal(t, "after a preview", c.owners(), "a:D b:D c:D d:D")
	expect.Equal(t, "what remains", len(webtest.OK[wire.Resolution](c.Do("POST "+c.at("/conflicts/resolve"), `{"apply": true}`)).Remaining), 0)
	expect.Equal(t, "after resolving", c.owners(), "a:D b:E c: d:D")

	first, second := c.card("train", `"resources": ["gpu"], "due": "2020-01-01"`), c.card("tune", `"resources": ["gpu"]`)
	c.Do("POST "+c.at("/conflicts/resolve"), `{"apply": true}`)
	expect.Equal(t, "the contender, and the date", []any{c.Get(second.ID).State, *c.Get(first.ID).Due > "2020-01-01"}, []any{wire.StateWaiting, true})
	expect.Equal(t, "conflicts left", len(webtest.All[wire.PlanConflict](c.Client, c.at("/conflicts"))), 0)
}

func TestTheOwnerOfACardSharesItsPartsOut(t *testing.T) {
	c := startSquad(t)
	lead := c.join("lead", `{"capacity": 1}`)
	c.join("hand", `{}`)
	goal := c.card("goal", `"priority": 1`)
	c.card("other", `"priority": 0`)
	run := squad{c.As(lead.claim().Token), c.plan}
	run.Do("POST "+c.at("/tasks"), fmt.Sprintf(`{"title": "part", "parent_id": %q}`, goal.ID))
	run.Do("POST "+c.at("/allocate"), `{"apply": true}`).Refused(403, "forbidden")
	webtest.OK[wire.Allocation](run.Do("POST "+c.at("/allocate"), fmt.Sprintf(`{"apply": true, "parent_id": %q}`, goal.ID)))
	expect.Equal(t, "the owners", c.owners(), "goal: other: part:hand")
}

func TestThePlannerAnswersBadInputWithReasons(t *testing.T) {
	c := startSquad(t)
	c.card("a", `"effort": 0`)
	expect.Contains(t, string(c.Do("POST "+c.at("/allocate"), nil).Body), `"assignments":[]`, "there are no agents")
	expect.Contains(t, string(c.Do("POST "+c.at("/schedule"), nil).Body), `"makespan":0`, `"critical_path":[]`, `"items":[]`, "there are no agents")
	for request, code := range map[string]string{
		`/allocate {"strategy": "random"}`: "invalid_value", `/allocate {"agents": ["ghost"]}`: "unknown_agent", `/allocate {"parent_id": "x"}`: "unknown_task",
		`/schedule {"budget_ms": 30001}`: "invalid_value", `/schedule {"budget_ms": 0}`: "invalid_value", `/schedule {"agents": ["\u0000"]}`: "invalid_text",
		`/merge {"docs": ["only"]}`: "invalid_value", `/merge {"docs": ["no", "such"]}`: "invalid_value",
	} {
		path, body, _ := strings.Cut(request, " ")
		c.Do("POST "+c.at(path), body).Refused(422, code)
	}
}

// It is not parallel, since the cap is the process's.
func TestOnlyAFewSearchesRunAtOnce(t *testing.T) {
	admin := webtest.Start(t).Admin
	c := squad{admin, admin.Plan("release").ID}
	c.join("A", `{"slots": 2}`)
	for range 3 {
		c.card("odd", `"effort": 2.01`) // three do not go evenly into two, and the bound cannot tell
	}
	c.card("small", `"effort": 0.01`)
	statuses := make([]int, 6)
	var all sync.WaitGroup
	for i := range statuses {
		all.Go(func() {
			res, _ := c.Try("POST "+c.at("/schedule"), nil)
			statuses[i] = res.Status
		})
	}
	all.Wait()
	slices.Sort(statuses)
	expect.Equal(t, "the statuses", slices.Compact(statuses), []int{200, 429})
}
