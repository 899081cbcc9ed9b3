package ui_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAColumnEditThatFinishesCardsAsksFirstAndIsNoApproval(t *testing.T) {
	s, v := start(t)
	for _, edit := range []struct{ route, field string }{{"/remove", "move_to"}, {"", "kind"}} {
		plan := webtest.OK[wire.Plan](s.Admin.Do("POST /plans", `{"name": "Launch", "template": "agents"}`))
		task := s.Admin.Task(plan.ID, "Unread work", "review")
		base := "/plans/" + plan.ID
		route := base + "/columns/" + task.ColumnID + edit.route
		value := map[string]string{"move_to": plan.Columns[5].ID, "kind": "done"}[edit.field]

		question := v.get(base+"/settings").submit(route, edit.field, value).is(http.StatusConflict, "Mark 1 card in Review as done?", "#1 Unread work")
		expect.Same(t, s.Admin.Get(task.ID).State, wire.StateReview)
		question.submit(route, "agreed", "true").is(http.StatusOK)
		card := v.get("/tasks/"+task.ID).is(http.StatusOK, "changed the plan’s columns, which made it done without an approval")
		expect.Same(t, strings.Contains(textOf(card.root), "approved it"), false)
	}
}

func TestTheFormThatMovesACardNamesThoseThatWaitForIt(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	task := s.Admin.Task(plan.ID, "first", "todo")
	s.Admin.Task(plan.ID, "second", "todo", task.ID)
	v.get("/tasks/"+task.ID).is(http.StatusOK, "will go on waiting for it here, until you remove the dependency:#2 second")
	s.Admin.Move(task.ID, wire.Move{Status: "done"})
	expect.Same(t, strings.Contains(textOf(v.get("/tasks/"+task.ID).root), "go on waiting"), false)
}

func TestAnApprovalIsWithdrawnFromThePanelWhileTheLanderChecks(t *testing.T) {
	s, v := start(t)
	plan := webtest.OK[wire.Plan](s.Admin.Do("POST /plans", `{"name": "Launch", "land": true, "defaults": {"workspace": "repo:app"}}`))
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: "builder"})
	card := "/tasks/" + s.Admin.Task(plan.ID, "ship", "todo").ID
	agent.Do("POST "+claim(agent, plan.ID)+"/complete", `{"branch": "work", "commit": "abcdef0"}`)
	v.get(card).submit(card + "/approve").is(http.StatusOK)
	webtest.OK[wire.Claimed](agent.Do("POST /plans/"+plan.ID+"/claim", `{"kind": "land", "repos": ["app"]}`))
	v.get(card).submit(card+"/request-changes", "comment", "wait").is(http.StatusOK, "sent it back, which withdrew the approval", "stopped landing it")
}

func TestACardWithNoRunsLeftOffersARetry(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: "builder"})
	card := "/tasks/" + s.Admin.Task(plan.ID, "ship", "todo").ID
	agent.Do("POST "+claim(agent, plan.ID)+"/fail", `{"outcome": "cancelled"}`)
	s.Admin.Do("PATCH /plans/"+plan.ID, `{"caps": {"attempts": 1}}`)
	v.get(card).is(http.StatusOK, "Out of attempts").submit(card + "/unblock").is(http.StatusOK)
	expect.Same(t, agent.Do("POST /plans/"+plan.ID+"/claim", nil).Status, http.StatusOK)
}
