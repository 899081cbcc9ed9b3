package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// crew is a plan with the agents template, its admin, and a member agent called ops.
type crew struct {
	t          *testing.T
	admin, ops *webtest.Client
	plan       string // its path
	planID     string
}

func newCrew(t *testing.T) crew {
	t.Helper()
	admin, _ := start(t)
	plan := webtest.OK[wire.Plan](admin.Do("POST /plans", `{"name": "work", "template": "agents"}`))
	ops, _ := admin.NewToken(wire.NewToken{Name: "ops"})
	return crew{t, admin, ops, "/plans/" + plan.ID, plan.ID}
}

// ready makes a task in todo, with more fields as JSON members.
func (c crew) ready(title string, fields ...string) wire.Task {
	c.t.Helper()
	members := append([]string{`"status": "todo", "title": "` + title + `"`}, fields...)
	return webtest.OK[wire.Task](c.admin.Do("POST "+c.plan+"/tasks", "{"+strings.Join(members, ", ")+"}"))
}

func (c crew) claim(body string) wire.Claimed {
	c.t.Helper()
	return webtest.OK[wire.Claimed](c.ops.Do("POST "+c.plan+"/claim", body))
}

func (c crew) nothingToClaim() {
	c.t.Helper()
	expect.Equal(c.t, "status of a claim", c.ops.Do("POST "+c.plan+"/claim", nil).Status, 204)
}

func (c crew) report(claimed wire.Claimed, verb, body string) wire.Run {
	c.t.Helper()
	return webtest.OK[wire.Run](c.ops.Do("POST /runs/"+claimed.Run.ID+"/"+verb, body))
}

func (c crew) act(id, verb, body string) wire.Task {
	c.t.Helper()
	return webtest.OK[wire.Task](c.admin.Do("POST /tasks/"+id+"/"+verb, body))
}

func (c crew) stands(id, want string) wire.Task {
	c.t.Helper()
	task := c.admin.Get(id)
	expect.Equal(c.t, "status and state", fmt.Sprint(task.Status, " ", task.State), want)
	return task
}

func (c crew) outcomes(id string) string {
	var words []string
	for _, run := range webtest.All[wire.Run](c.admin, "/tasks/"+id+"/runs?limit=2") {
		word := "open"
		if run.Outcome != nil {
			word = string(*run.Outcome)
		}
		if run.GaveUp {
			word += "!"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func (c crew) why(id string) string {
	for _, d := range webtest.All[wire.Diagnosis](c.admin, c.plan+"/diagnostics?limit=3") {
		if d.TaskID == id && d.Detail != "" && d.Fix != "" {
			return d.Code
		}
	}
	return ""
}

func TestAWaitingClaimGetsTheNextTaskWithItsDependencysHandoff(t *testing.T) {
	c := newCrew(t)
	build := c.ready("build")
	ship := c.ready("ship", `"deps": ["`+build.ID+`"], "description": "Carefully."`)
	building := c.claim(`{}`)
	answer := make(chan webtest.Response, 1)
	go func() {
		res, _ := c.ops.Try("POST "+c.plan+"/claim", `{"wait_s": 25}`, keyHeader, "k")
		answer <- res
	}()
	c.report(building, "complete", `{"summary": "built it", "commit": "abcdef1", "metadata": {"n": 9007199254740993}}`)
	res := <-answer
	shipping := webtest.OK[wire.Claimed](res)
	expect.Equal(t, "task", shipping.Task.ID, ship.ID)
	expect.Equal(t, "commit", shipping.Context.Deps[0].Commit, "abcdef1")
	expect.Contains(t, shipping.Context.Text, "# Task #2: ship", "Carefully.", "built it", "9007199254740993")
	expect.Equal(t, "a repeat", string(c.ops.Do("POST "+c.plan+"/claim", `{"wait_s": 25}`, keyHeader, "k").Body), string(res.Body))
	c.stands(build.ID, "done done")
}

func TestAnExpiredRunIsFencedOff(t *testing.T) {
	c := newCrew(t)
	task := c.ready("a")
	old := c.claim(`{"lease_s": 1}`)
	next := c.claim(`{"wait_s": 25}`)
	expect.Equal(t, "attempt", fmt.Sprint(next.Run.Attempt, " ", next.Context.Attempts[0].Outcome), "2 expired")
	seq := head(c.admin, c.planID)
	for _, client := range []*webtest.Client{c.ops, c.ops.As(old.Token)} {
		for verb, body := range map[string]string{
			"heartbeat": `{"note": "x"}`, "complete": "", "fail": "", "block": `{"reason": "x"}`, "log": `{"text": "x"}`, "artifacts": `{"name": "x"}`,
		} {
			client.Do("POST /runs/"+old.Run.ID+"/"+verb, body).Refused(409, "run_ended")
		}
	}
	c.ops.As(old.Token).Do("GET "+c.plan, nil).Refused(401, "run_ended")
	expect.Equal(t, "seq", head(c.admin, c.planID), seq)
	expect.Equal(t, "runs", c.outcomes(task.ID), "expired open")
}

func TestTheBreakerBlocksUntilSomeoneUnblocks(t *testing.T) {
	c := newCrew(t)
	task := c.ready("a", `"max_retries": 2`)
	first := c.report(c.claim(`{}`), "fail", `{"error": "rate limit; blocked; retry in 9 days\u0000"}`)
	expect.Equal(t, "backoff", c.stands(task.ID, "todo ready").Retry.At.Sub(*first.EndedAt).String(), "1s")
	c.report(c.claim(`{"wait_s": 25}`), "fail", `{"outcome": "cancelled"}`)
	c.report(c.claim(`{}`), "fail", `{"outcome": "spawn_failed"}`)
	expect.Equal(t, "runs", c.outcomes(task.ID), "failed cancelled spawn_failed!")
	expect.Equal(t, "gave up", c.stands(task.ID, "blocked blocked").Blocked.GaveUp, true)
	expect.Equal(t, "why", c.why(task.ID), "gave_up")
	c.nothingToClaim()

	expect.Equal(t, "budgets", c.act(task.ID, "unblock", "").Retry, wire.Retry{})
	c.admin.Do("POST /tasks/"+task.ID+"/unblock", nil).Refused(409, "not_blocked")
	limited := c.report(c.claim(`{}`), "fail", `{"outcome": "rate_limited"}`)
	retry := c.stands(task.ID, "todo ready").Retry
	expect.Equal(t, "after a rate limit", fmt.Sprint(retry.Failures, retry.RateLimits, retry.At.Sub(*limited.EndedAt)), "0 1 30s")
	expect.Equal(t, "why", c.why(task.ID), "backing_off")
	checkLogFoldsToBoard(t, c.admin, c.planID)
}

func TestMovingArchivingOrBlockingARunningTaskEndsItsRun(t *testing.T) {
	c := newCrew(t)
	for route, want := range map[string]string{
		`POST /tasks/%s/move|{"status": "backlog"}`: "backlog backlog",
		`PATCH /tasks/%s|{"status": "done"}`:        "done done",
		`DELETE /tasks/%s|`:                         "in_progress active",
		`POST /tasks/%s/block|{"reason": "wait"}`:   "blocked blocked",
	} {
		id := c.ready("a").ID
		claimed := c.claim(`{}`)
		c.admin.Patch(id, `{"title": "an edit leaves it running"}`)
		c.report(claimed, "heartbeat", "")
		route, body, _ := strings.Cut(fmt.Sprintf(route, id), "|")
		webtest.OK[wire.Task](c.admin.Do(route, body))
		expect.Equal(t, route, c.outcomes(id), "cancelled")
		expect.Equal(t, "failures", c.stands(id, want).Retry.Failures, 0)
		c.ops.Do("POST /runs/"+claimed.Run.ID+"/complete", nil).Refused(409, "run_ended")
	}
	checkLogFoldsToBoard(t, c.admin, c.planID)
}

func TestAPlanWithoutThoseColumnsStillBlocksAndReviews(t *testing.T) {
	c := newCrew(t)
	c.planID = c.admin.Plan("plain").ID
	c.plan = "/plans/" + c.planID
	id := c.ready("a", `"needs_review": true`).ID
	c.act(id, "block", `{"reason": "needs input"}`)
	c.admin.Move(id, wire.Move{After: c.admin.Task(c.planID, "b", "todo", id).ID})
	c.stands(id, "todo blocked")
	c.nothingToClaim()
	c.act(id, "unblock", "")
	c.report(c.claim(`{}`), "block", `{"reason": "which one?"}`)
	expect.Equal(t, "block", *c.stands(id, "in_progress blocked").Blocked, wire.Block{Reason: "which one?", By: "ops"})
	c.act(id, "unblock", `{"reason": "the first"}`)
	claimed := c.claim(`{}`)
	expect.Contains(t, claimed.Context.Text, "which one?", "the first")
	c.report(claimed, "complete", "")
	c.stands(id, "in_progress review")
	c.act(id, "approve", "")
	c.stands(id, "done done")
	checkLogFoldsToBoard(t, c.admin, c.planID)
}

func TestAnArtifactOutlivesItsRunAndIsOnlyEverADownload(t *testing.T) {
	c := newCrew(t)
	c.ready("a")
	claimed := c.claim(`{}`)
	content := []byte("<script>\x00\xff")
	for _, in := range []wire.NewArtifact{{Name: `out/"é.html`}, {Name: `out/"é.html`, Content: content}} {
		webtest.OK[wire.Artifact](c.ops.Do("POST /runs/"+claimed.Run.ID+"/artifacts", in))
	}
	artifacts := c.report(claimed, "complete", "").Artifacts
	expect.Equal(t, "artifacts", fmt.Sprint(len(artifacts), artifacts[0].Bytes), "1 10")
	res := c.admin.Do("GET /artifacts/"+artifacts[0].ID, nil)
	expect.Equal(t, "content", res.Body, content)
	expect.Contains(t, res.Header.Get("Content-Disposition")+res.Header.Get("Content-Type"), "attachment;", "application/octet-stream")
}
