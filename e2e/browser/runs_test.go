package browser

import (
	"fmt"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// run is an attempt that the test reports on, as a runner would.
type run struct {
	wire.Claimed
	agent   *webtest.Client
	printed int64
}

// claim waits out any backoff.
func (s *site) claim() *run {
	s.t.Helper()
	res := s.agent.Do("POST /plans/"+s.plan.ID+"/claim", wire.Claim{Supervised: true, WaitS: 20})
	return &run{Claimed: webtest.OK[wire.Claimed](res), agent: s.agent}
}

func (r *run) report(verb string, body any) {
	webtest.OK[struct{}](r.agent.Do("POST /runs/"+r.Run.ID+"/"+verb, body))
}

func (r *run) print(text string) {
	r.agent.Do("POST /runs/"+r.Run.ID+"/log", wire.LogChunk{Offset: r.printed, Text: text})
	r.printed += int64(len(text))
}

func TestARunIsWatchedLiveAndStopped(t *testing.T) {
	s := newSite(t)
	task := s.card("build", "todo")
	b := s.board()
	r := s.claim()
	r.report("heartbeat", wire.Heartbeat{Note: "compiling"})
	b.sees(cardOf(task)+" .live-run", "builder")
	b.sees(cardOf(task)+" .live-run", "compiling")
	timer := find(cardOf(task)+" .live-run time") + ".textContent"
	b.until(fmt.Sprintf(`/^\d.*s$/.test(%[1]s) && %[1]s !== %[2]q`, timer, b.eval(timer)), "true")

	b.open(task)
	b.sees(".attempt-facts", "Unknown")
	r.print("<b>one</b> \x1b[3")
	b.sees(".log", "<b>one</b>")
	r.print("2mtwo\x1b[0m\n")
	b.until(find(".log")+".textContent", "<b>one</b> two\n")

	// The log follows its end, until the reader scrolls away. A redraw keeps both the text and the place.
	for i := range 2 {
		r.print(fmt.Sprintf("%01000d\n", i))
	}
	r.print("the end\n")
	b.sees(".log", "the end")
	b.until(fmt.Sprintf("%[1]s.scrollTop > 0 && %[1]s.scrollHeight - %[1]s.scrollTop - %[1]s.clientHeight < 2", find(".log")), "true")
	b.eval(find(".log") + ".scrollTop = 10")
	r.print("more\n")
	r.report("heartbeat", wire.Heartbeat{Note: "linking", Usage: wire.Usage{InputTokens: 1200, OutputTokens: 30, CostUSD: new(0.25)}})
	b.sees(".standing", "linking")
	b.sees(".attempt-facts", "1,200 in, 30 out")
	b.sees(".attempt-facts", "$0.25")
	b.sees(".log", "the end\nmore")
	b.until(find(".log")+".scrollTop", "10")

	b.click("#stop-form button")
	b.sees(".standing", "Stopped by Admin")
	b.sees(".attempt-head", "Cancelled")
	b.seesNo(".live-run")
	s.agent.Do("POST /runs/"+r.Run.ID+"/heartbeat", nil).Refused(409, "run_ended")

	// The rest of a double click does nothing. The panel sends its forms in order, so the comment comes after it.
	b.must(b.page.Mouse.MoveTo(b.pointIn("#unblock-form button", 0.5)))
	b.must(b.page.Mouse.Click(proto.InputMouseButtonLeft, 2))
	b.fill("#new-comment", "wrong branch")
	b.press(input.ControlLeft, input.Enter)
	b.sees(".comment", "wrong branch")
	b.sees(".standing", "Stopped by Admin")

	b.click("#unblock-form button")
	b.seesNo(".standing")
	s.claim()
	b.sees(".attempt-head", "Attempt 2")
	b.until(find(".log")+".textContent", "")
}

func TestWorkIsRetriedSentBackAndApproved(t *testing.T) {
	s := newSite(t)
	task := s.card("sort", "todo")
	s.Admin.Patch(task.ID, `{"check": "make test", "needs_review": true, "max_retries": 1}`)
	b := s.board()
	b.open(task)

	s.claim().report("fail", wire.Failure{
		Outcome: wire.CheckFailed, Error: "exit status 2",
		Handoff: wire.Handoff{Check: wire.CheckResult{Command: "make test", Output: "FAIL sort_test"}},
	})
	b.sees(cardOf(task), "Gave up")
	b.sees(".attempt", "$ make test\nFAIL sort_test")
	b.sees("#unblock-form", "Retry")
	b.click("#unblock-form button")
	b.seesNo(".standing")

	passed := wire.CheckResult{Command: "make test", Passed: true}
	r := s.claim()
	r.report("artifacts", wire.NewArtifact{Name: "report.txt", Content: []byte("all good")})
	r.report("artifacts", wire.NewArtifact{Name: wire.DiffArtifact, Content: []byte("diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-old\n+<new>\n")})
	r.report("complete", wire.Handoff{Summary: "Sorted *by name*", Metadata: []byte(`{"lines": 3}`), Branch: "sorting", Check: passed})
	b.sees(".attempt em", "by name")
	b.sees(".attempt", "Passed")
	b.sees(".attempt-facts", "sorting")
	b.sees(".attempt .changes", "Review the changes")
	b.click(".attempt [id$=metadata] summary")
	b.sees(".attempt", `"lines": 3`)
	b.click(".attempt [id$=artifacts] summary")
	b.eval(`fetch([...document.querySelectorAll(".artifacts a")].find((a) => a.text === "report.txt").href)
		.then((response) => response.text()).then((text) => window.downloaded = text)`)
	b.until("window.downloaded", "all good")
	b.click("details.attempt > summary")
	b.sees("details.attempt", "exit status 2")

	b.click("#request-changes summary")
	b.write("By date, please")
	b.press(input.ControlLeft, input.Enter)
	r = s.claim()
	if len(r.Context.Comments) != 1 || r.Context.Comments[0].Body != "By date, please" {
		t.Errorf("the next attempt got the comments %+v", r.Context.Comments)
	}
	r.report("complete", wire.Handoff{Summary: "Sorted by date", Check: passed})
	b.sees(".standing", "attempt 3")
	b.click("#approve-form button")
	b.shows("done: sort")
	b.click("#history summary")
	b.sees("#history", "approved it")
}

func TestAnAgentsQuestionIsAnsweredOnAPhone(t *testing.T) {
	s := newSite(t)
	task := s.card("pay", "todo")
	s.claim().report("block", wire.RunBlock{Reason: "Which provider?"})
	b := s.board()
	b.must(b.page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: 360, Height: 740, DeviceScaleFactor: 1}))
	b.open(task)
	b.sees(".standing", "Which provider?")
	b.click("#answer summary")
	b.until(`[".top-bar form", "#answer .box"].every((part) => document.querySelector(part).getBoundingClientRect().right <= innerWidth)`, "true")
	b.write("The cheaper one")
	b.click("#answer-form button")
	if got := s.claim().Context.Comments; len(got) != 1 || got[0].Body != "The cheaper one" {
		t.Errorf("the next attempt got the comments %+v", got)
	}
}

func TestACardSaysWhyItWaitsThroughAPauseAndACap(t *testing.T) {
	s := newSite(t)
	s.card("first", "todo")
	task := s.card("second", "todo")
	b := s.board()
	b.open(task)
	b.sees(".why", "No agent that could take it is online")
	s.Admin.Do("PATCH /plans/"+s.plan.ID, `{"paused": true}`)
	b.sees(".why", "The plan is paused")
	b.press(input.Escape)
	b.click("#paused button")
	b.seesNo("#paused")
	s.claim()

	b.pick("/settings")
	b.sees("#agents", "1 running now")
	b.fill(`[name="caps.runs_at_once"]`, "1")
	b.press(input.Enter)
	b.sees("#agents", "Saved")
	b.visit(s.base + "/tasks/" + task.ID)
	b.sees(".why", "runs at once are capped at 1")
}

func TestTheAgentsPageShowsWhoIsOnWhat(t *testing.T) {
	s := newSite(t)
	task := s.card("build", "todo")
	b := s.board()
	b.click(`nav a[href="/agents"]`)
	b.sees("#agents", "No agents yet")

	s.Admin.Do("PUT /agents/spare", wire.Registration{Capabilities: []string{"gpu"}})
	s.claim().report("heartbeat", wire.Heartbeat{Note: "compiling"})
	b.sees(`[data-presence="working"]`, "compiling")
	b.sees(`[data-presence="offline"]`, "gpu")
	b.sees(`main a[href="/connect"]`, "Connect an agent")
	b.click(".agent-work a")
	b.until(find("#panel .task")+".dataset.task", task.ID)
}

func TestAQueuedCardsReasonFollowsTheAgents(t *testing.T) {
	s := newSite(t)
	task := s.card("a", "todo")
	b := s.board()
	b.open(task)
	b.sees("#why", "No agent that could take it is online")
	b.fill("#task-title", "half a title")
	s.agent.Do("POST /plans/"+s.Admin.Plan("Other").ID+"/claim", wire.Claim{})
	b.sees("#why", "waits for its turn")
	b.holds("#task-title", "half a title")
}
