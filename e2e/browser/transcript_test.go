package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

const (
	yesOrNo   = `"options": [{"id": "yes", "name": "Allow", "kind": "allow_once"}, {"id": "no", "name": "Reject", "kind": "reject_once"}]`
	askToPush = `{"id": "push", "kind": "permission", "title": "Push the branch", "command": "git push origin <b>\u202e", ` + yesOrNo + `}`
	askToEdit = `{"id": "edit", "kind": "permission", "edits": [{"path": "port.go", "old": "port := 80\n", "new": "port := 8080\n"}], ` + yesOrNo + `}`
)

func (r *run) steps(t *testing.T, steps ...string) {
	t.Helper()
	res := r.agent.Do("POST /runs/"+r.Run.ID+"/steps", `{"steps": [`+strings.Join(steps, ", ")+`]}`)
	expect.Equal(t, "the status of a report of steps", res.Status, http.StatusNoContent)
}

// hear waits for what people say to the run after a cursor.
func (r *run) hear(cursor string) wire.Steering {
	return webtest.OK[wire.Steering](r.agent.Do("GET /runs/"+r.Run.ID+"/steering?wait_s=20&cursor="+cursor, nil))
}

func TestAnAgentIsFollowedAndSteeredAcrossTwoServers(t *testing.T) {
	s := newSite(t)
	task := s.card("serve", "todo")
	s.Admin.Patch(task.ID, `{"needs_review": true}`)
	b, r := s.board(), s.claim()
	r.agent = webtest.Start(t, webtest.Beside(s.Server)).Admin
	b.open(task)
	b.seesNo(".transcript")

	r.steps(t, `{"id": "1", "kind": "message", "append": "I will read **the "}`,
		`{"id": "list", "kind": "plan", "items": [{"text": "Read", "status": "in_progress"}, {"text": "Fix", "status": "pending"}]}`)
	r.steps(t, `{"id": "1", "append": "code** <i>first</i>."}`, `{"id": "2", "kind": "tool", "title": "Run the tests", "command": "make test", "status": "in_progress"}`)
	b.sees(".step strong", "the code")
	b.sees(".step", "<i>first</i>")
	b.seesNo(".log")
	b.sees(cardOf(task)+" .doing", "Run the tests")
	b.click(`.step[data-kind="tool"] summary`)
	b.sees(".inside", "make test")
	r.steps(t, `{"id": "2", "status": "failed", "text": "FAIL port_test"}`,
		`{"id": "list", "items": [{"text": "Read", "status": "completed"}, {"text": "Fix", "status": "in_progress"}]}`)
	b.sees(".inside", "FAIL port_test")
	b.sees(".todo", "1 of 2 done")

	b.fill("#new-comment", "Use port 8080")
	b.click("#interrupt")
	news := r.hear("")
	expect.Equal(t, "whether it interrupts", news.Comments[0].Interrupt, true)
	b.sees(".delivery", "Not delivered yet")
	r.agent.Do("POST /runs/"+r.Run.ID+"/delivered", wire.DeliveredComments{CommentIDs: []string{news.Comments[0].ID}})
	b.sees(".delivery", "Delivered")
	b.sees(`.step[data-kind="person"]`, "Use port 8080")

	r.steps(t, askToEdit)
	b.sees(".permission .added", "+port := 8080")
	b.sees(cardOf(task), "Needs permission")
	b.audit(axeSource(t), "a transcript and a request")
	b.click(".step [data-request]")
	b.until("document.activeElement.matches('.permission')", "true")
	b.click(".permission [value=yes]")
	news = r.hear(news.Cursor)
	expect.Equal(t, "the answer", news.Answers[0].Option, "yes")
	b.seesNo(".permission")
	b.sees(`.step[data-kind="permission"]`, "Allowed by Admin")

	b.fill("#new-comment", "And add a test")
	b.press(input.ControlLeft, input.Enter)
	expect.Equal(t, "whether a plain comment interrupts", r.hear(news.Cursor).Comments[0].Interrupt, false)
	webtest.OK[wire.Run](r.agent.Do("PUT /runs/"+r.Run.ID+"/session", wire.AgentSession{ID: "s1"}))
	r.report("complete", wire.Handoff{Summary: "Done"})
	b.sees(".missed", "1 comment was not delivered")
	b.sees(".inside", "FAIL port_test")

	b.fill("#new-comment", "@bui")
	b.click("#mentions [role=option]")
	b.write("why 8080?")
	b.press(input.ControlLeft, input.Enter)
	answer := webtest.OK[wire.Claimed](s.agent.Do("POST /plans/"+s.plan.ID+"/claim", wire.Claim{Kind: wire.RunAnswer, WaitS: 20}))
	b.sees("#standing-review", "its agent is answering")
	webtest.OK[wire.Run](s.agent.Do("POST /runs/"+answer.Run.ID+"/complete", wire.Handoff{Summary: "You asked for it."}))
	b.sees("#comments", "You asked for it.")
	b.click("#open-review")
	b.sees("#standing .missed", "And add a test")
	b.until("document.readyState", "complete")
}

func TestPermissionIsGivenInTheInboxOnAPhoneAndIsInNoShare(t *testing.T) {
	s := newSite(t)
	s.card("release", "todo")
	r := s.claim()
	r.steps(t, askToPush)
	b := s.board()
	b.must(b.page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: 375, Height: 700, DeviceScaleFactor: 1}))
	b.visit(webtest.OK[wire.Share](s.Admin.Do("POST /plans/"+s.plan.ID+"/shares", wire.NewShare{Fields: wire.ShareFields})).URL)
	b.sees("body", "release")
	b.until(`/push|permission/i.test(document.body.innerHTML)`, "false")

	b.visit(s.base + "/inbox")
	b.sees(".need .command", "git push origin <b>\ufffd")
	b.until("document.documentElement.scrollWidth <= innerWidth", "true")
	b.click(".need [value=no]")
	expect.Equal(t, "the answer", r.hear("").Answers[0].Option, "no")
	b.sees("#needs", "Nothing needs you")
}

func TestALongTranscriptStaysLightAndKeepsTheReadersPlace(t *testing.T) {
	s := newSite(t)
	task := s.card("long", "todo")
	r, made := s.claim(), 0
	add := func(count int) {
		var steps []string
		for range count {
			made++
			steps = append(steps, fmt.Sprintf(`{"id": "%d", "kind": "tool", "title": "call %[1]d.", "status": "completed"}`, made))
		}
		r.steps(t, steps...)
	}
	add(500)
	b := s.board()
	b.open(task)
	list := find(".steps")
	for range 5 {
		add(500)
		b.sees(".steps > :last-child", fmt.Sprintf("call %d.", made))
	}
	b.until(list+".children.length <= 152", "true")
	b.until(fmt.Sprintf("%[1]s.scrollHeight - %[1]s.scrollTop - %[1]s.clientHeight < 2", list), "true")

	reading := find(`[data-position="2901"]`) + ".offsetTop - " + list + ".scrollTop"
	b.eval(list + ".scrollTop = " + find(`[data-position="2901"]`) + ".offsetTop - 60")
	b.until(reading, "60")
	b.eval(find(`[data-position="2901"]`) + `.previousElementSibling.querySelector("button").click()`)
	b.sees(".steps", "call 2801.")
	add(500)
	s.Admin.Patch(task.ID, `{"title": "longer"}`)
	b.holds("#task-title", "longer")
	b.sees(".steps > :last-child", "call 3500.")
	b.until("Math.abs("+reading+" - 60) < 30", "true")
}

func TestLookingThroughRunningCardsDoesNotUseUpTheBrowsersConnections(t *testing.T) {
	s := newSite(t)
	var running []wire.Task
	for range 8 {
		running = append(running, s.card("busy", "todo"))
		s.claim().steps(t, `{"id": "1", "kind": "message", "text": "Hello"}`)
	}
	b := s.board()
	b.eval(`window.held = 0, window.fetch = ((fetch) => (url, options) => {
		const waits = Number(String(url).includes("after="));
		held += waits;
		return fetch(url, options).finally(() => held -= waits);
	})(window.fetch)`)
	for _, task := range running {
		b.eval(find(cardOf(task)+" a") + ".click()")
		b.sees("#task-"+task.ID+" .step", "Hello")
		if held := b.eval("held"); held != "0" && held != "1" {
			t.Fatalf("%s requests wait for steps", held)
		}
		b.until("held", "1")
	}
}
