package ui_test

import (
	"net/http"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// claim returns the path of the run that it starts.
func claim(agent *webtest.Client, planID string) string {
	return "/runs/" + webtest.OK[wire.Claimed](agent.Do("POST /plans/"+planID+"/claim", nil)).Run.ID
}

func TestACardIsSteeredWithoutScripts(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: "builder"})
	task := s.Admin.Task(plan.ID, "ship", "todo")
	base := "/tasks/" + task.ID
	v.get(base).is(http.StatusOK, "No agent that could take it is online").
		submit(base, "workspace", "nowhere").is(http.StatusUnprocessableEntity, "dir:PATH").
		submit(base, "workspace", "dir:job", "needs_review", "true", "max_retries", "1").is(http.StatusOK).
		submit(base+"/block", "reason", " ").is(http.StatusUnprocessableEntity, "required").
		submit(base+"/block", "reason", "no fixture").is(http.StatusOK, "Blocked by admin", "no fixture").
		submit(base + "/unblock").is(http.StatusOK)
	expect.Same(t, s.Admin.Get(task.ID).Workspace, "dir:job")

	claim(agent, plan.ID)
	first := v.get(base).is(http.StatusOK, "working for")
	first.submit(base+"/stop").is(http.StatusOK, "Stopped by admin", "Cancelled").submit(base + "/unblock").is(http.StatusOK)
	run := claim(agent, plan.ID)
	first.submit(base+"/stop", "nonce", "another click").is(http.StatusPreconditionFailed, "nothing was done", "working for")

	agent.Do("POST "+run+"/fail", wire.Failure{Error: "out of disk"})
	v.get(base).is(http.StatusOK, "Gave up", "out of disk", "Retry").submit(base + "/unblock").is(http.StatusOK)

	agent.Do("POST "+claim(agent, plan.ID)+"/block", wire.RunBlock{Reason: "Which disk?"})
	asked := v.get(base).is(http.StatusOK, "Which disk?")
	asked.submit(base+"/answer", "reason", "The big one").is(http.StatusOK, "The big one")
	asked.submit(base+"/answer", "reason", "Too late").is(http.StatusConflict, "is not blocked")

	agent.Do("POST "+claim(agent, plan.ID)+"/complete", wire.Handoff{Summary: "Shipped"})
	earlier := v.get(base).is(http.StatusOK, "In review", "Shipped")
	earlier.submit(base+"/request-changes", "comment", "").is(http.StatusUnprocessableEntity, "required")
	earlier.submit(base+"/request-changes", "comment", "Sign it").is(http.StatusOK, "Sign it")

	agent.Do("POST "+claim(agent, plan.ID)+"/complete", wire.Handoff{Summary: "Signed"})
	earlier.submit(base+"/approve").is(http.StatusPreconditionFailed, "nothing was done", "Signed").submit(base + "/approve").is(http.StatusOK)
	expect.Same(t, s.Admin.Picture(plan.ID), "done: ship")
}

func TestAPlanIsPausedAndCappedWithoutScripts(t *testing.T) {
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	base := "/plans/" + plan.ID
	stored := func() wire.Plan { return webtest.OK[wire.Plan](s.Admin.Do("GET "+base, nil)) }
	s.Admin.Task(plan.ID, "a", "todo")
	claim(s.Admin, plan.ID)

	settings := v.get(base+"/settings").is(http.StatusOK, "1 running now", "1 run of unknown cost")
	settings.submit(base+"/pause").is(http.StatusOK, "Paused.")
	expect.Same(t, stored().Paused, true)
	expect.Same(t, v.get(base).is(http.StatusOK, "This plan is paused").submit(base+"/resume").location, base)
	expect.Same(t, stored().Paused, false)

	refused := settings.submit(base+"/policy", "caps.usd_per_day", "2.5", "caps.attempts", "many").is(http.StatusUnprocessableEntity, "whole number")
	expect.Same(t, stored().Caps, plan.Caps)
	saved := refused.submit(base+"/policy", "caps.attempts", "7", "agents_approve", "true").is(http.StatusOK, "Saved")
	expect.Same(t, stored().Caps.USDPerDay.Value, 2.5)
	expect.Same(t, stored().Caps.Attempts.Value, 7)
	expect.Same(t, stored().AgentsApprove, true)
	saved.submit(base+"/policy", "caps.usd_per_day", "", "caps.attempts", "").is(http.StatusOK)
	expect.Same(t, stored().Caps, plan.Caps)
}

func TestARunsOutputStaysTextAndInsideItsPlan(t *testing.T) {
	const hostile = `</pre><img data-planted src=x>`
	s, v := start(t)
	plan := s.Admin.Plan("Launch")
	agent, _ := s.Admin.NewToken(wire.NewToken{Name: hostile})
	task := s.Admin.Task(plan.ID, "a", "todo")
	run := claim(agent, plan.ID)
	agent.Do("POST "+run+"/heartbeat", wire.Heartbeat{Note: hostile})
	agent.Do("POST "+run+"/log", wire.LogChunk{Text: "\x1b[31m" + hostile})
	pages := []page{v.get("/agents"), v.get("/tasks/" + task.ID)}
	agent.Do("POST "+run+"/fail", wire.Failure{Error: hostile, Handoff: wire.Handoff{Summary: hostile}})
	for _, p := range append(pages, v.get("/tasks/"+task.ID), v.get(run+"/diff")) {
		planted, _ := p.is(http.StatusOK, hostile).with("data-planted")
		expect.Same(t, len(planted), 0)
	}
	log := v.get(run + "/log")
	expect.Same(t, log.source, hostile)
	expect.Same(t, log.header.Get("Content-Type"), "text/plain; charset=utf-8")

	_, token := s.Admin.NewToken(wire.NewToken{Name: "other", PlanID: s.Admin.Plan("Other").ID})
	for _, path := range []string{run + "/log", run + "/diff"} {
		newVisitor(t, s, token.Token).get(path).is(http.StatusNotFound)
	}
}
