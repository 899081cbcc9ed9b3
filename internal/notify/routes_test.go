package notify_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/notify/watch"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestWhoeverTouchesACardWatchesItUntilTheyStop(t *testing.T) {
	w := apptest.New(t)
	ana, bo, cy, di := w.Person("ana", wire.RoleMember), w.Person("bo", wire.RoleMember), w.Person("cy", wire.RoleMember), w.Person("di", wire.RoleViewer)
	card := cardBy(w, ana, "a", `"assignee": "bo"`)
	watchers := func() string {
		return apptest.Join(apptest.Try(w.Watch.List(w.Ctx, di, card.ID)).OK(t).Items, func(one wire.Watcher) string { return one.Name })
	}
	inboxes := func() [4]string { return [4]string{mine(w, ana), mine(w, bo), mine(w, cy), mine(w, di)} }
	expect.Equal(t, "when it is assigned", inboxes(), [4]string{"", "assigned:a", "", ""})

	w.Comment(cy, card.ID, "first")
	w.Comment(cy, card.ID, "what does @di think?")
	expect.Equal(t, "the watchers", watchers(), "ana bo cy di")
	expect.Equal(t, "after two comments", inboxes(), [4]string{"comment:a", "assigned:a comment:a", "", "mention:a"})

	apptest.Done(w.Watch.Stop(w.Ctx, ana, card.ID, watch.Me)).OK(t)
	w.Comment(ana, card.ID, "over to you")
	last := w.Comment(bo, card.ID, "on it")
	w.Edit(card.ID, `"assignee": "ana"`)
	expect.Equal(t, "the watchers, once one has stopped", watchers(), "bo cy di")
	expect.Equal(t, "after a reply", inboxes(), [4]string{"assigned:a", "", "comment:a", "mention:a comment:a"})

	item := apptest.Try(w.Inbox.Read(w.Ctx, cy, "")).OK(t).Items[0]
	apptest.Done(w.Inbox.Dismiss(w.Ctx, cy, item.ID)).OK(t)
	apptest.Try(w.Tasks.DeleteComment(w.Ctx, bo, last.ID)).OK(t)
	expect.Equal(t, "what came before a dismissed comment", mine(w, cy), "")

	apptest.Try(w.Watch.Start(w.Ctx, w.Admin, card.ID, "ana@example.com")).Refused(t, "stopped_watching")
	apptest.Try(w.Watch.Start(w.Ctx, di, card.ID, "owner")).Refused(t, "forbidden")
	apptest.Done(w.Watch.Stop(w.Ctx, bo, card.ID, cy.ID)).Refused(t, "forbidden")
	apptest.Try(w.Watch.Start(w.Ctx, w.Agent("builder"), card.ID, watch.Me)).Refused(t, "forbidden")
	apptest.Try(w.Watch.Start(w.Ctx, bo, card.ID, "nobody\x00")).Refused(t, "not_found")
	for range 2 {
		apptest.Try(w.Watch.Start(w.Ctx, ana, card.ID, ana.ID)).OK(t)
		apptest.Done(w.Watch.Stop(w.Ctx, w.Admin, card.ID, "cy")).OK(t)
	}
	expect.Equal(t, "the watchers in the end", watchers(), "ana bo di")
}

func TestWhatWaitsGoesToOnePersonFirst(t *testing.T) {
	w := apptest.New(t)
	lead, ana, bo, agent := w.Person("lead", wire.RoleAdmin), w.Person("ana", wire.RoleMember), w.Person("bo", wire.RoleMember), w.Agent("builder")
	w.Person("viewer", wire.RoleViewer)
	inboxes := func() [3]string { return [3]string{mine(w, ana), mine(w, bo), mine(w, lead)} }

	cardBy(w, ana, "asked", `"needs_review": true`)
	run := w.Claim(agent)
	followUp := apptest.Fields[wire.NewTask](t, `"title": "follow-up"`)
	apptest.Try(w.Tasks.Create(w.Ctx, w.Bearer(run.Token), w.Plan.ID, followUp)).OK(t)
	w.Complete(agent, run)
	ask(w, agent)
	named := cardBy(w, ana, "named", `"reviewer": "bo"`)
	ask(w, agent)
	w.Card("nobody's", `"reviewer": "viewer"`)
	ask(w, agent)
	expect.Equal(t, "at first", inboxes(), [3]string{"question:follow-up review:asked", "question:named", "question:nobody's"})
	expect.Equal(t, "everyone's", len(apptest.Try(w.Inbox.Read(w.Ctx, bo, "")).OK(t).Items), 4)

	w.Set(`"reviewer": "guest"`)
	guest := w.Token(wire.NewToken{Name: "guest", Kind: wire.Person})
	expect.Equal(t, "a reviewer who has only a token", mine(w, guest), "question:follow-up review:asked")

	w.Set(`"reviewer": "lead"`, `"escalate_after_s": 3600`)
	expect.Equal(t, "with a plan's reviewer", inboxes(), [3]string{"", "question:named", "question:follow-up question:nobody's review:asked"})

	w.Set(`"reviewer": "ana"`)
	w.SQL(`UPDATE task_calls SET called_at = called_at - interval '61 minutes' WHERE task_id = $1`, named.ID)
	w.Edit(named.ID, `"priority": 1`)
	expect.Equal(t, "after the wait, which an edit does not start again", inboxes(),
		[3]string{"question:follow-up question:nobody's review:asked", "question:named", "question:named"})

	patch := apptest.Fields[wire.TaskPatch](t, `"reviewer": "builder"`)
	expect.Same(t, apptest.Try(w.Tasks.Update(w.Ctx, agent, tasks.Ref{ID: named.ID}, patch)).Refused(t, "forbidden").Field, "reviewer")
	plan := apptest.Fields[wire.NewPlan](t, `"name": "x", "reviewer": "bo"`)
	expect.Same(t, apptest.Try(w.Plans.Create(w.Ctx, agent, plan)).Refused(t, "forbidden").Field, "reviewer")
}

func TestChangesRequestedOnADocumentGoToItsWriter(t *testing.T) {
	w := apptest.New(t)
	ana, bo := w.Person("ana", wire.RoleMember), w.Person("bo", wire.RoleMember)
	w.Set(`"reviewer": "bo"`)
	doc := documents.Ref{PlanID: w.Plan.ID, Name: "next"}
	write := func(by auth.Actor, text string) {
		apptest.Try(w.Docs.Write(w.Ctx, by, doc, wire.DocWrite{Content: wire.Set(text), Status: wire.Set("review")})).OK(t)
	}
	inboxes := func() [2]string { return [2]string{mine(w, ana), mine(w, bo)} }
	write(ana, "- a")
	expect.Equal(t, "in review", inboxes(), [2]string{"", "plan:next"})
	apptest.Try(w.Docs.RequestChanges(w.Ctx, bo, doc, wire.DocChangeRequest{Comment: "Split it"})).OK(t)
	expect.Equal(t, "sent back", inboxes(), [2]string{"changes_requested:next", ""})
	write(ana, "- a\n- b")
	expect.Equal(t, "written again", inboxes(), [2]string{"", "plan:next"})
}
