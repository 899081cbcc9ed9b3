// Package access tries every route, MCP tool and A2E message as every kind of caller.
package access

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// refusal returns the statuses of which a caller must get one, or none if the rule admits them.
func (r *rule) refusal(name string, c caller) []int {
	switch {
	case r == ownKey:
		return []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}
	case c.onServer == none:
		return []int{http.StatusUnauthorized}
	case !r.admits(c) && strings.Contains(name, "/tokens/"):
		return []int{http.StatusForbidden, http.StatusNotFound} // others' tokens are not shown even within a plan
	case r.inPlan && c.onPlan == none:
		return []int{http.StatusNotFound}
	case !r.admits(c):
		return []int{http.StatusForbidden}
	}
	return nil
}

// state changes with any write to the plan, or to anyone's access.
func (w *world) state() [3]int {
	return [3]int{len(w.Admin.Events(w.plan.ID)), len(webtest.All[wire.AuditEntry](w.Admin, "/audit")), len(webtest.All[wire.Plan](w.Admin, "/plans"))}
}

func TestEverythingHasARuleAndKeepsIt(t *testing.T) {
	w, rules := newWorld(t), rules()
	attempts := w.attempts(t)
	for name := range rules {
		if attempts[name] == nil {
			t.Errorf("rules_test.go has a rule for %s, which the server does not have", name)
		}
	}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(attempts)) {
		if rules[name] == nil {
			t.Errorf("%s has no rule; state one in rules_test.go", name)
		} else if rules[name] != anyone && rules[name] != carrier {
			names = append(names, name)
		}
	}

	try := func(name string, c caller) (int, string) {
		status, answer := attempts[name](c)
		if c.onPlan == none && strings.Contains(answer, secret) {
			t.Errorf("%s shows the private plan to %s: %.300s", name, c.name, answer)
		}
		return status, answer
	}
	before := w.state()
	for _, c := range w.callers {
		for _, name := range names {
			if want := rules[name].refusal(name, c); want != nil {
				if status, answer := try(name, c); !slices.Contains(want, status) {
					t.Errorf("%s as %s (run: %v): got %d, want %v: %s", name, c.name, c.run, status, want, gist(answer))
				}
			}
		}
	}
	if after := w.state(); after != before {
		t.Errorf("refused calls changed the events, audit entries and plans from %v to %v", before, after)
	}
	w.tryForeignIDs(t)

	// Reads must find what they ask for, which shows that the refusals above were about real things. Writes
	// undo each other, so of them it is only asked that they are let in.
	for _, reads := range []bool{true, false} {
		for _, c := range w.callers {
			for _, name := range names {
				if strings.HasPrefix(name, "GET") != reads || rules[name].refusal(name, c) != nil || undoesTheWorld(name) {
					continue
				}
				status, answer := try(name, c)
				shut := status == http.StatusUnauthorized || status == http.StatusForbidden || reads && status == http.StatusNotFound && !mayBeMissing[name]
				if shut && (!c.run || !w.runEnded()) || status >= 500 {
					t.Errorf("%s as %s (run: %v): got %d, though its rule admits them: %s", name, c.name, c.run, status, gist(answer))
				}
			}
		}
	}
}

// undoesTheWorld reports whether a call would leave later callers nothing to try. Those have tests of their own.
func undoesTheWorld(name string) bool {
	return name == "POST /signout" || strings.HasSuffix(name, "/purge")
}

// mayBeMissing are the reads of something that each caller has of its own.
var mayBeMissing = map[string]bool{"GET /api/v1/plans/{id}/session-plan": true, "GET /api/v1/agents/{name}": true}

func (w *world) runEnded() bool {
	return webtest.OK[wire.Run](w.Admin.Do("GET /runs/"+w.ids["runs"], nil)).Outcome != nil
}

var complaint = regexp.MustCompile(`"detail":"[^"]*|role="alert">[^<]*|</h1><p>[^<]*`)

func gist(answer string) string { return complaint.FindString(answer) }

// tryForeignIDs has an admin of one plan name another plan's things in what it sends about its own.
func (w *world) tryForeignIDs(t *testing.T) {
	own := w.Admin.Plan("own")
	c, _ := w.Admin.NewToken(wire.NewToken{Name: "neighbour", Role: wire.RoleAdmin, PlanID: own.ID})
	fill := strings.NewReplacer("plan/", "/plans/"+own.ID+"/", "task/", "/tasks/"+c.Task(own.ID, "own", "todo").ID+"/",
		"PLAN", w.plan.ID, "TASK", w.ids["tasks"], "COLUMN", w.ids["columns"], "NEGOTIATION", w.ids["negotiations"])
	for _, call := range [][2]string{
		{"POST plan/tasks", `{"title": "x", "deps": ["TASK"]}`}, {"POST plan/tasks", `{"title": "x", "parent_id": "TASK"}`},
		{"POST plan/tasks", `{"title": "x", "status": "COLUMN"}`}, {"POST task/move", `{"after": "TASK"}`}, {"PUT task/deps/TASK"},
		{"POST plan/claim", `{"task_id": "TASK"}`}, {"PATCH plan/columns/COLUMN", `{"name": "x"}`},
		{"POST plan/messages", `{"type": "task_offer", "task_id": "TASK"}`}, {"GET plan/negotiations/NEGOTIATION"},
		{"POST plan/decompose", `{"goal": "x", "task_id": "TASK"}`},
		{"POST plan/shares", `{"plan_ids": ["PLAN"]}`}, {"POST /tokens", `{"name": "x", "plan_id": "PLAN"}`},
	} {
		res := c.Do(fill.Replace(call[0]), fill.Replace(call[1]))
		if res.Status != http.StatusNotFound && res.Status != http.StatusUnprocessableEntity || strings.Contains(string(res.Body), secret) {
			t.Errorf("%v: got %d %.300s", call, res.Status, res.Body)
		}
	}
}
