package browser

import (
	"fmt"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// transfer sends an element a paste or a drop, whose data a script fills in.
func (b *tab) transfer(selector, kind, fill string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`((data) => (%s, %s.dispatchEvent(%q === "paste"
		? new ClipboardEvent("paste", {clipboardData: data, bubbles: true, cancelable: true})
		: new DragEvent("drop", {dataTransfer: data, bubbles: true, cancelable: true}))))(new DataTransfer())`, fill, find(selector), kind), "false")
}

// ended has the agent take a new card, and end its run.
func (s *site) ended(title, fields, how, body string) wire.Task {
	s.t.Helper()
	task := s.Admin.Patch(s.card(title, "todo").ID, fields)
	run := webtest.OK[wire.Claimed](s.agent.Do("POST /plans/"+s.plan.ID+"/claim", wire.Claim{TaskID: task.ID})).Run
	webtest.OK[wire.Artifact](s.agent.Do("POST /runs/"+run.ID+"/artifacts", wire.NewArtifact{Name: wire.DiffArtifact, Content: []byte("diff --git a/f b/f\n@@ -1 +1 @@\n-before\n+after\n")}))
	webtest.OK[wire.Run](s.agent.Do("POST /runs/"+run.ID+"/"+how, body))
	return task
}

func TestQuickAddChecklistsAttachmentsAndMoving(t *testing.T) {
	s := newSite(t)
	other := s.Admin.Plan("Other")
	b := s.board()
	b.must(proto.EmulationSetTimezoneOverride{TimezoneID: "Pacific/Pago_Pago"}.Call(b.page))
	b.press(input.KeyC)
	b.write("שלום 🎉 @builder #bug 2031-03-01")
	b.press(input.Enter)
	b.transfer(".quick-add [name=title]", "paste", `data.setData("text/plain", "- one\r\n- two\r\n")`)
	b.shows("todo: שלום 🎉 one two")
	task := s.agent.Patch(s.Admin.Board(s.plan.ID).Columns[0].Tasks[0].ID, `{"description": "- [ ] a\n- [ ] b"}`)
	for _, fact := range []string{"builder", "bug", "Mar 1, 2031", "0/2"} {
		b.sees(cardOf(task), fact)
	}
	b.open(task)
	b.click(`[data-box^="1-"]`)
	b.sees(cardOf(task), "1/2")
	eventually(t, "the description", "- [ ] a\n- [x] b", func() string { return s.agent.Get(task.ID).Description })
	b.transfer("#panel", "drop", `data.items.add(new File(["x"], "dropped.txt"))`)
	b.transfer("#task-title", "paste", `data.items.add(new File(["y"], "pasted.txt"))`)
	b.sees("#attachments", "dropped.txt")
	b.sees("#attachments", "pasted.txt")

	b.click("#transfer summary")
	b.choose("#transfer-plan", other.ID)
	b.click("#transfer [formaction]")
	b.sees("h1", "Other")
	b.sees("#attachments", "pasted.txt")
	b.visit(s.base + "/plans/" + s.plan.ID + "/copy")
	b.click("main .primary")
	b.sees("h1", "Launch copy")
	b.shows("todo: one two")
	b.visit(s.base + "/plans/" + s.plan.ID + "/archived")
	b.click(".rows button")
	s.stores("todo: שלום 🎉 one two")
}

func TestTheInboxIsSettledByKeys(t *testing.T) {
	s := newSite(t)
	asked := s.ended("asks", `{}`, "block", `{"reason": "Which port?"}`)
	s.ended("reviewed", `{"needs_review": true}`, "complete", `{"usage": {"cost_usd": 1.5}}`)
	webtest.OK[wire.Doc](s.agent.Do("PUT /plans/"+s.plan.ID+"/docs/next", `{"content": "- [ ] planned"}`))
	webtest.OK[wire.DocInfo](s.agent.Do("POST /plans/"+s.plan.ID+"/docs/next/request-review", nil))
	s.agent.Patch(s.card("late", "doing").ID, `{"assignee": "Admin", "due": "2020-01-01", "description": "over to @admin"}`)
	b := s.board()
	b.until("document.title", "(6) Launch · planboard")
	b.press(input.KeyG)
	b.press(input.KeyM)
	b.sees(".hits", "late")
	b.visit(s.base + "/inbox")
	next := func(kind, text string) {
		t.Helper()
		b.until("document.activeElement.dataset.kind", kind)
		b.sees(".need:focus", text)
	}
	next("question", "Which port?")
	b.press(input.KeyR)
	b.write("8080")
	b.press(input.Enter)
	next("review", "Review the changes")
	next("review", "$1.50")
	b.press(input.KeyA)
	next("plan", "planned")
	b.press(input.KeyK) // or the next would be a double strike
	b.press(input.KeyA)
	next("assigned", "late")
	b.press(input.KeyE)
	next("mention", "over to @admin")
	b.press(input.KeyK)
	b.press(input.KeyE)
	next("overdue", "Jan 1, 2020")
	b.press(input.KeyA)
	b.sees("#needs", "Nothing needs you")
	b.until("document.title", "Inbox · planboard")
	s.stores("todo: asks planned | done: reviewed late")
	eventually(t, "the answer", "8080", func() string { return webtest.All[wire.Comment](s.agent, "/tasks/"+asked.ID+"/comments")[0].Body })

	// The browser's own notifications cannot be seen from a page, so the test listens in their place.
	b.eval(`window.Notification = class { static permission = "granted"; static requestPermission = async () => "granted"; constructor(title) { window.told = title } }`)
	b.eval(find("#notify") + ".click()")
	b.sees("#notify", "Stop notifying me")
	s.ended("again", `{}`, "block", `{"reason": "And the host?"}`)
	b.eval(`document.dispatchEvent(new Event("visibilitychange"))`)
	b.until("window.told", "again")
}

func TestAnAtSignOffersPeopleAndTheMentionReachesThem(t *testing.T) {
	s := newSite(t)
	task := s.card("a", "todo")
	s.Invite("tester", wire.RoleMember)
	lead := s.Invite("test-lead", wire.RoleMember)
	b := s.board()
	b.open(task)
	const field = "#comment-form textarea"
	b.fill(field, "@")
	b.counts("#mentions [role=option]", 3) // and not the agent
	b.press(input.Escape)
	b.seesNo("#mentions")
	b.write("TES")
	b.sees("#mentions [aria-selected=true]", "test-lead")
	b.press(input.Enter)
	b.write("and @ad")
	b.click("#mentions [role=option]")
	b.write("or mail@te")
	b.holds(field, "@test-lead and @Admin or mail@te")
	b.seesNo("#mentions")
	b.press(input.ControlLeft, input.Enter)
	b.sees(".comment", "@test-lead")
	if items := webtest.OK[wire.Inbox](lead.Do("GET /inbox", nil)).Items; len(items) != 1 || items[0].Kind != wire.InboxMention {
		t.Errorf("their inbox holds %+v", items)
	}
}

func TestAReviewWithNoRunShowsItsLastComment(t *testing.T) {
	s := newSite(t)
	task := s.agent.Task(s.Admin.Plan("Other", "todo", "review", "done").ID, "a", "review")
	for _, body := range []string{"Started.", "It is on the staging site."} {
		webtest.OK[wire.Comment](s.agent.Do("POST /tasks/"+task.ID+"/comments", wire.NewComment{Body: body}))
	}
	b := s.board()
	b.visit(s.base + "/inbox")
	b.sees(".need header", "builder")
	b.until(find(".need .reason")+".textContent", "It is on the staging site.")
}

func TestCompanyNewsAndReplay(t *testing.T) {
	s := newSite(t)
	a, c := s.card("a", "todo"), s.card("c", "todo")
	visit := "PUT /plans/" + s.plan.ID + "/visit"
	me := s.Admin.As("")
	me.Session = s.session
	webtest.OK[wire.List[wire.Visitor]](me.Do(visit, wire.Visit{Seq: 3, Leaving: true}))
	s.agent.Move(a.ID, wire.Move{Status: "done"})
	guest := s.Invite("guest", wire.RoleViewer)
	b := s.board()
	b.sees("#news", "1 card changed since you last looked")
	b.until(find("[data-changed]")+".dataset.taskId", a.ID)
	webtest.OK[wire.List[wire.Visitor]](guest.Do(visit, wire.Visit{TaskID: c.ID}))
	b.open(c)
	b.until(find("#onlookers .avatar")+".title", "guest is here")
	b.press(input.Escape)
	b.sees("#visitors", "G")

	b.click("#news a")
	b.sees("#happening", "3 of 4")
	b.shows("todo: a c")
	b.eval(find("#slider") + ".focus()")
	b.press(input.ArrowLeft)
	b.shows("todo: a")
	b.click("#play")
	b.shows("todo: c | done: a")
	b.sees("#happening", "moved it from To do to Done")
	b.sees("#happening", "#1 a")
}

func TestADraftSurvivesAReloadAndAnExpiredSession(t *testing.T) {
	s := newSite(t)
	task := s.card("a", "todo")
	b := s.board()
	b.expectRefusals()
	b.locked(func() { b.agrees = true })
	b.fill(".quick-add [name=title]", "half a title")
	b.open(task)
	b.fill("#task-description", "half a thought")
	b.fill("#comment-form textarea", "half a comment")
	kept := func() {
		t.Helper()
		b.holds(".quick-add [name=title]", "half a title")
		b.holds("#task-description", "half a thought")
		b.holds("#comment-form textarea", "half a comment")
	}
	b.reload()
	kept()
	me := s.Admin.As("")
	me.Session = s.session
	me.Do("DELETE /sessions/"+webtest.All[wire.Session](me, "/sessions")[0].ID, nil)
	b.fill("[name=email]", email)
	b.fill("[name=password]", password)
	b.press(input.Enter)
	kept()
}
