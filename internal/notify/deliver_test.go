package notify_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/notify/push"
	"github.com/planboard-dev/planboard/internal/notify/push/pushtest"
	"github.com/planboard-dev/planboard/internal/portability/imports"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestACardHasOneThreadAndItsTextStaysText(t *testing.T) {
	o := open(t)
	ana, bo := o.Person("ana", wire.RoleAdmin), o.Person("bo", wire.RoleMember)
	card := cardBy(o.World, ana, "<b>Größe</b>\r\nBcc: x@example.com =?utf-8?q?fake?=", `"assignee": "bo"`)
	first := o.got("bo", "ana assigned it to you", "Open the card: "+site+"/tasks/"+card.ID)
	expect.Same(t, first.Subject, "[release] #1 <b>Größe</b> Bcc: x@example.com =?utf-8?q?fake?=")
	expect.Same(t, first.Header.Get("Bcc"), "")

	o.during(func() {
		o.Comment(ana, card.ID, "one <script>\nUnsubscribe: x")
		o.Comment(ana, card.ID, "two, @bo")
	})
	second := o.got("bo", "ana commented.\r\n> one <script>\r\n> Unsubscribe: x", "ana mentioned you.\r\n> two, @bo")
	expect.Contains(t, second.HTML, "&lt;b&gt;Größe", "one &lt;script&gt;")
	thread := "<task-" + card.ID + "@example.com>"
	expect.Equal(t, "the thread", []string{first.Header.Get("References"), second.Header.Get("In-Reply-To"), second.Subject}, []string{thread, thread, first.Subject})
	expect.Same(t, first.MessageID == second.MessageID, false)

	o.Comment(ana, card.ID, "three, @bo")
	expect.Same(t, strings.Count(o.got("bo", "three").Text, "\n> "), 1)
	o.gotNothing("ana")

	expect.Same(t, first.Header.Get("List-Unsubscribe-Post"), "List-Unsubscribe=One-Click")
	code := codeIn(t, first.Header.Get("List-Unsubscribe"), "/unsubscribe")
	apptest.Try(o.Notify.Unsubscribe(o.Ctx, code+"x")).Refused(t, "link_invalid")
	for range 2 {
		apptest.Try(o.Notify.Unsubscribe(o.Ctx, code)).OK(t)
	}
	o.Comment(ana, card.ID, "four, @bo")
	o.gotNothing("bo")
	o.choose(bo, `"kinds": {"email": ["comment"]}`)
	o.Comment(ana, card.ID, "five")
	expect.Same(t, strings.Contains(o.got("bo", "five").Text, "four"), false)
}

func TestABurstOutlastsADeadMailServerAndTwoServersSendItOnce(t *testing.T) {
	o := open(t)
	o.Person("ana", wire.RoleAdmin)
	o.settle()
	o.pit.Stop()
	for i := range 40 {
		o.Card(fmt.Sprint("card ", i), `"assignee": "ana"`)
	}
	expect.Eventually(t, "it has failed", func() bool {
		o.hurry()
		return o.Count(`SELECT max(failures) FROM notice_queues WHERE channel = 'email'`) > 0
	})
	o.Stop()
	// As after a crash in the middle of a try, an hour ago.
	o.SQL(`UPDATE notice_queues SET lease = 'gone', lease_until = now(), due_at = 'infinity', horizon = horizon - interval '1 hour'`)
	o.SQL(`UPDATE watchers SET assigned_at = assigned_at - interval '1 hour'`)
	expect.Same(t, o.pit.Resume(), nil)
	o.Beside(o.option)
	o.World = o.Beside(o.option)
	expect.Same(t, o.got("ana", "card 0", "And 10 more", site+"/inbox").Subject, "40 new things in your inbox")
}

func TestADeadMailServerNeitherHoldsNorRepeatsAPush(t *testing.T) {
	o := open(t)
	ana := o.Person("ana", wire.RoleAdmin)
	phone := pushtest.New(t, apptest.Try(o.Push.Devices(o.Ctx, ana)).OK(t).PublicKey)
	apptest.Try(o.Push.Add(o.Ctx, ana, phone.NewDevice)).OK(t)
	o.pit.Stop()
	card := cardBy(o.World, ana, "asks")
	ask(o.World, o.Agent("builder"))
	expect.Eventually(t, "it is pushed, and cannot be mailed", func() bool {
		o.hurry()
		return len(phone.Notices) > 0 && o.Count(`SELECT max(failures) FROM notice_queues`) > 1
	})
	expect.Same(t, <-phone.Notices, push.Notice{Title: "[release] #1 asks", Body: "builder has a question: Which port?", Path: "/tasks/" + card.ID, Tag: "task-" + card.ID})
	expect.Same(t, o.pit.Resume(), nil)
	o.got("ana", "Which port?")
	expect.Equal(t, "more pushes", len(phone.Notices), 0)
}

func TestNothingIsSentThatNeedsNobody(t *testing.T) {
	o := open(t)
	ana, bo := o.Person("ana", wire.RoleAdmin), o.Person("bo", wire.RoleMember)
	o.Grant(bo, wire.RoleMember)
	o.Set(`"private": true`)
	agent := o.Token(wire.NewToken{Name: "builder", PlanID: o.Plan.ID})
	o.during(func() {
		answered := cardBy(o.World, ana, "answered")
		ask(o.World, agent)
		apptest.Try(o.Tasks.Unblock(o.Ctx, ana, tasks.Ref{ID: answered.ID}, wire.Reason{Reason: "8080"})).OK(t)
		cardBy(o.World, ana, "her own", `"assignee": "ana", "status": "review"`)
		o.Comment(bo, answered.ID, "is that right, @ana?")
		o.Comment(ana, answered.ID, "yes")
		cardBy(o.World, ana, "secret", `"assignee": "bo"`)
		apptest.Done(o.People.RemoveMember(o.Ctx, o.Admin, o.Plan.ID, bo.ID)).OK(t)
	})
	o.gotNothing("ana", "bo")

	file := "Title,Assignee,Status,Description,Comment\nOld,ana,review,cc @ana,hello @ana\n"
	upload := &imports.Upload{Body: strings.NewReader(file), Size: int64(len(file))}
	apptest.Try(o.Imports.Import(o.Ctx, o.Admin, upload, wire.ImportOptions{PlanID: o.Plan.ID})).OK(t)
	o.gotNothing("ana")
	imported := o.Count(`SELECT count(*) FROM watchers w JOIN tasks t ON t.id = w.task_id WHERE t.title = 'Old'`)
	expect.Equal(t, "the watchers of an imported card", imported, 1)
}

func TestAQuestionAndARequestReachTheAdminsAfterTheWait(t *testing.T) {
	o := open(t)
	o.Person("lead", wire.RoleAdmin)
	ana, agent := o.Person("ana", wire.RoleMember), o.Agent("builder")
	card := cardBy(o.World, ana, "asks")
	ask(o.World, agent)
	o.got("ana", "builder has a question.\r\n> Which port?", "Answer: "+site+"/tasks/"+card.ID)

	cardBy(o.World, ana, "deletes")
	steps := apptest.Fields[wire.StepReport](t, `"batch": 1, "steps": [{"id": "ask", "kind": "permission", "status": "pending", "title": "rm -rf build",
		"options": [{"id": "yes", "name": "Allow", "kind": "allow_once"}]}]`)
	apptest.Done(o.Runs.ReportSteps(o.Ctx, agent, o.Claim(agent, `"supervised": true`).Run.ID, steps)).OK(t)
	expect.Eventually(t, "the request is mailed", func() bool { o.hurry(); return apptest.Try(o.pit.Count()).OK(t) == 2 })
	expect.Same(t, strings.Contains(o.got("ana", "builder asks for permission").Text, "rm -rf"), false)
	o.gotNothing("lead")

	o.Set(`"escalate_after_s": 1`)
	expect.Eventually(t, "both are mailed", func() bool { o.hurry(); return apptest.Try(o.pit.Count()).OK(t) == 4 })
	expect.Contains(t, texts(o.fresh("lead")), "has a question, and ana has not answered", "asks for permission, and ana has not answered")
	o.gotNothing("ana")
}

func TestQuietHoursHoldMailAndTheDigestListsAll(t *testing.T) {
	o := open(t)
	ana := o.Person("ana", wire.RoleAdmin)
	zone := apptest.Try(time.LoadLocation("Asia/Kathmandu")).OK(t)
	in := func(d time.Duration) string { return strconv.Quote(time.Now().Add(d).In(zone).Format("15:04")) }
	o.choose(ana, `"time_zone": "Asia/Kathmandu", "quiet_from": `+in(-time.Hour), `"quiet_until": `+in(time.Hour))
	o.Card("at night", `"assignee": "ana", "due": "2020-01-01"`)
	o.gotNothing("ana")
	o.choose(ana, `"quiet_from": `+in(-2*time.Hour), `"quiet_until": `+in(-time.Hour))
	o.got("ana", "at night")

	o.choose(ana, `"kinds": {"email": ["digest"]}, "digest_at": `+in(-10*time.Minute))
	o.gotNothing("ana")
	o.SQL(`UPDATE notice_settings SET updated_at = now() - interval '1 hour'`)
	o.SQL(`UPDATE notice_queues SET digested_at = now() - interval '3 days', due_at = now()`)
	expect.Contains(t, o.got("ana", "assigned it to you", "It was due on 2020-01-01").Subject, "Your digest for ", "2 things")
	o.SQL(`UPDATE notice_queues SET due_at = now()`)
	o.gotNothing("ana")

	before := o.choose(ana)
	for field, members := range map[string]string{
		"time_zone": `"time_zone": "Mars"`, "digest_at": `"digest_at": "25:00"`, "quiet_until": `"quiet_until": null`,
		"kinds": `"kinds": {"fax": []}`, "kinds.email[1]": `"kinds": {"email": ["review", "gossip"]}`,
	} {
		_, err := o.Notify.Update(o.Ctx, ana, apptest.Fields[wire.NotificationsPatch](t, members))
		expect.Same(t, fault.From(err).Field, field)
	}
	expect.Equal(t, "after refusals", o.choose(ana), before)
}
