package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestReviewHasRoundsAndNobodyApprovesTheirOwnWork(t *testing.T) {
	c := newCrew(t)
	id := c.ready("a", `"needs_review": true`).ID
	peer, _ := c.admin.NewToken(wire.NewToken{Name: "peer"})
	c.admin.Do("POST /tasks/"+id+"/approve", nil).Refused(409, "not_in_review")
	c.report(c.claim(`{}`), "complete", "")
	c.stands(id, "review review")
	c.admin.Do("POST /tasks/"+id+"/request-changes", nil).Refused(422, "required")
	c.act(id, "request-changes", `{"comment": "add a test"}`)
	again := c.claim(`{}`)
	expect.Equal(t, "comment", again.Context.Comments[0].Body, "add a test")
	c.report(again, "complete", "")

	peer.Do("POST /tasks/"+id+"/approve", nil).Refused(403, "forbidden")
	webtest.OK[wire.Plan](c.admin.Do("PATCH "+c.plan, `{"agents_approve": true}`))
	c.ops.Do("POST /tasks/"+id+"/approve", nil).Refused(403, "own_work")
	expect.Equal(t, "by a move", c.ops.Move(id, wire.Move{Status: "done"}).State, wire.StateReview)
	expect.Equal(t, "by a peer", webtest.OK[wire.Task](peer.Do("POST /tasks/"+id+"/approve", nil)).State, wire.StateDone)
}

func TestOnlyARunnersPassedCheckMakesACheckedTaskDone(t *testing.T) {
	c := newCrew(t)
	const passed = `{"check": {"command": "make test", "passed": true}}`
	for _, step := range []struct{ claim, complete, want string }{
		{`{}`, passed, "review review"},
		{`{"supervised": true}`, `{}`, "review review"},
		{`{"supervised": true}`, `{"check": {"command": "true", "passed": true}}`, "review review"},
		{`{"supervised": true}`, `{"check": {"command": "make test", "passed": false}}`, "blocked blocked"},
		{`{"supervised": true}`, passed, "done done"},
	} {
		id := c.ready("a", `"check": "make test", "max_retries": 1`).ID
		c.report(c.claim(step.claim), "complete", step.complete)
		task := c.stands(id, step.want)
		expect.Equal(t, "unverified", task.Review != nil && task.Review.Unverified, task.State == wire.StateReview)
	}
	id := c.ready("b", `"check": "make test"`).ID
	expect.Equal(t, "an agent's edit", c.ops.Patch(id, `{"status": "done"}`).Status, "review")
	expect.Equal(t, "an admin's move", c.admin.Move(id, wire.Move{Status: "done"}).State, wire.StateDone)
}

func TestASupervisedWorkersWordIsOnlyAVerdict(t *testing.T) {
	c := newCrew(t)
	id := c.ready("a", `"check": "make test"`).ID
	claimed := c.claim(`{"supervised": true}`)
	run := webtest.OK[wire.Run](c.ops.As(claimed.Token).Do("POST /runs/"+claimed.Run.ID+"/complete",
		`{"summary": "trust me", "check": {"command": "make test", "passed": true}}`))
	expect.Equal(t, "verdict", fmt.Sprint(run.Outcome, " ", run.Verdict.Outcome, " ", run.Verdict.Summary), "<nil> completed trust me")
	c.stands(id, "in_progress running")
}

func TestAgentsCannotGiveOrders(t *testing.T) {
	c := newCrew(t)
	id := c.ready("a", `"check": "make test"`).ID
	for field, value := range map[string]string{
		"check": `"true"`, "workspace": `"dir:/etc"`, "needs_review": "true", "max_retries": "99", "max_runtime_s": "99",
	} {
		body := fmt.Sprintf(`{"title": "b", %q: %s}`, field, value)
		expect.Equal(t, "field", c.ops.Do("PATCH /tasks/"+id, body).Refused(403, "forbidden").Field, field)
		c.ops.Do("POST "+c.plan+"/tasks", body).Refused(403, "forbidden")
	}
	c.ops.Do("PATCH /tasks/"+id, `{"check": null}`).Refused(403, "forbidden")
	expect.Equal(t, "field", c.admin.Do("PATCH /tasks/"+id, `{"workspace": "folder"}`).Refused(422, "invalid_value").Field, "workspace")
}

func TestARunsTokenIsGoodForItsRunAlone(t *testing.T) {
	c := newCrew(t)
	c.ready("a")
	c.ready("b")
	mine, theirs := c.claim(`{}`), c.claim(`{}`)
	worker := c.ops.As(mine.Token)
	peer, _ := c.admin.NewToken(wire.NewToken{Name: "ops"})
	worker.Board(c.planID)
	webtest.OK[wire.Comment](worker.Do("POST /tasks/"+mine.Task.ID+"/comments", `{"body": "x"}`))
	worker.Do("GET /plans/"+c.admin.Plan("other").ID, nil).Refused(404, "not_found")
	peer.Do("POST /runs/"+mine.Run.ID+"/complete", nil).Refused(403, "forbidden")
	for _, route := range []string{
		"POST /runs/" + theirs.Run.ID + "/complete", "POST /tasks/" + theirs.Task.ID + "/comments", "PATCH /tasks/" + mine.Task.ID,
		"POST /tasks/" + mine.Task.ID + "/move", "POST " + c.plan + "/claim", "POST /tokens", "POST /plans", "PUT /agents/ops",
	} {
		worker.Do(route, nil).Refused(403, "forbidden")
	}
	done := worker.Do("POST /runs/"+mine.Run.ID+"/complete", nil, keyHeader, "k")
	expect.Equal(t, "a repeat", string(worker.Do("POST /runs/"+mine.Run.ID+"/complete", nil, keyHeader, "k").Body), string(done.Body))
	c.stands(mine.Task.ID, "done done")
}

func TestFollowUpsInheritTheirOrdersAndAreCapped(t *testing.T) {
	c := newCrew(t)
	c.ready("root", `"check": "make test", "workspace": "dir:app"`)
	add := "POST " + c.plan + "/tasks"
	for generation := 1; generation <= 3; generation++ {
		worker := c.ops.As(c.claim(`{}`).Token)
		worker.Do(add, `{"title": "x", "status": "done"}`).Refused(403, "forbidden")
		made := webtest.OK[wire.Task](worker.Do(add, `{"title": "next"}`))
		expect.Equal(t, "follow-up", fmt.Sprint(made.Generation, made.Check, made.Workspace, made.State), fmt.Sprint(generation, "make testdir:appready"))
		worker.Do(add+"/batch", `{"tasks": [`+strings.Repeat(`{"title": "x"},`, 19)+`{"title": "x"}]}`).Refused(409, "follow_up_limit")
	}
	c.ops.As(c.claim(`{}`).Token).Do(add, `{"title": "next"}`).Refused(409, "follow_up_limit")
}

func TestCapsStopClaimsAndSayWhy(t *testing.T) {
	c := newCrew(t)
	c.ready("priced")
	c.ready("unpriced")
	c.report(c.claim(`{}`), "complete", `{"usage": {"input_tokens": 60, "cost_usd": 1.5}}`)
	c.report(c.claim(`{}`), "heartbeat", `{"usage": {"output_tokens": 40}}`)
	expect.Equal(t, "spent", webtest.OK[wire.Spent](c.admin.Do("GET "+c.plan+"/spent", nil)), wire.Spent{Running: 1, Tokens: 100, CostUSD: 1.5, Unpriced: 1})
	id := c.ready("next").ID
	const open = `{"paused": false, "caps": {"runs_at_once": null, "tokens_per_day": null, "usd_per_day": null}}`
	for patch, code := range map[string]string{
		`{"paused": true}`: "plan_paused", `{"caps": {"runs_at_once": 1}}`: "runs_cap",
		`{"caps": {"tokens_per_day": 100}}`: "tokens_cap", `{"caps": {"usd_per_day": 1.5}}`: "cost_cap",
	} {
		webtest.OK[wire.Plan](c.admin.Do("PATCH "+c.plan, patch))
		c.nothingToClaim()
		expect.Equal(t, patch, c.why(id), code)
		webtest.OK[wire.Plan](c.admin.Do("PATCH "+c.plan, open))
	}
	webtest.OK[wire.Plan](c.admin.Do("PATCH "+c.plan, `{"caps": {"attempts": 2, "max_runtime_s": 60}}`))
	for range 2 {
		expect.Equal(t, "time limit", c.report(c.claim(`{}`), "fail", `{"outcome": "cancelled"}`).MaxRuntimeS, 60)
	}
	expect.Equal(t, "runs", c.outcomes(id), "cancelled cancelled!")
}

func TestAFullReviewColumnPausesOnlyClaimsThatWouldEndThere(t *testing.T) {
	c := newCrew(t)
	webtest.OK[wire.Plan](c.admin.Do("PATCH "+c.plan+"/columns/review", `{"wip_limit": 1}`))
	first, second := c.ready("first", `"needs_review": true`), c.ready("second", `"needs_review": true`)
	c.ready("plain")
	c.report(c.claim(`{}`), "complete", "")
	expect.Equal(t, "claimed", c.claim(`{}`).Task.Title, "plain")
	expect.Equal(t, "why", c.why(second.ID), "review_full")
	c.act(first.ID, "approve", "")
	expect.Equal(t, "claimed", c.claim(`{}`).Task.ID, second.ID)
}

func TestEveryWaitingTaskSaysWhy(t *testing.T) {
	c := newCrew(t)
	plain := c.ready("plain")
	webtest.OK[wire.AgentInfo](c.admin.Do("PUT /agents/night%20shift", nil))
	for id, code := range map[string]string{
		plain.ID:                                     "no_agent",
		c.ready("a", `"assignee": "nobody"`).ID:      "unknown_assignee",
		c.ready("b", `"assignee": "night shift"`).ID: "agent_offline",
		c.ready("c", `"capabilities": ["gpu"]`).ID:   "missing_capabilities",
		c.ready("d", `"assignee": "night shift", "capabilities": ["gpu"]`).ID: "missing_capabilities",
		c.ready("e", `"deps": ["`+plain.ID+`"]`).ID:                           "waiting_for_deps",
		c.admin.Task(c.planID, "made blocked, and so it stays", "blocked").ID: "blocked",
	} {
		expect.Equal(t, "why", c.why(id), code)
	}
	webtest.OK[wire.AgentInfo](c.ops.Do("PUT /agents/ops", nil))
	expect.Equal(t, "with an agent online", c.why(plain.ID), "queued")
}
