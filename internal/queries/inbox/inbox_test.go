package inbox_test

import (
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func read(w *apptest.World, by auth.Actor) []wire.InboxItem {
	w.T.Helper()
	return apptest.Try(w.Inbox.Read(w.Ctx, by, "2027-01-02")).OK(w.T).Items
}

func kinds(w *apptest.World, by auth.Actor) string {
	w.T.Helper()
	return apptest.Join(read(w, by), func(item wire.InboxItem) string { return string(item.Kind) })
}

// ask has an agent block the next card with a question.
func ask(w *apptest.World, agent auth.Actor) {
	w.T.Helper()
	apptest.Try(w.Runs.Block(w.Ctx, agent, w.Claim(agent).Run.ID, wire.RunBlock{Reason: "Which port?"})).OK(w.T)
}

func TestTheInboxHoldsWhatItsReaderCanSettle(t *testing.T) {
	w := apptest.New(t)
	member, viewer, agent := w.Person("member", wire.RoleMember), w.Person("viewer", wire.RoleViewer), w.Agent("builder")
	w.Card("question")
	ask(w, agent)
	w.Card("gives up", `"max_retries": 1`)
	apptest.Try(w.Runs.Fail(w.Ctx, agent, w.Claim(agent).Run.ID, wire.Failure{Error: "no"})).OK(t)
	w.Card("review", `"needs_review": true`)
	w.Complete(agent, w.Claim(agent), `"usage": {"input_tokens": 9}`)
	w.Set(`"caps": {"tokens_per_day": 5}`)
	forReview := wire.DocWrite{Content: wire.Set("- a"), Status: wire.Set("review")}
	apptest.Try(w.Docs.Write(w.Ctx, w.Admin, documents.Ref{PlanID: w.Plan.ID, Name: "next"}, forReview)).OK(t)
	apptest.Try(w.Agents.Pause(w.Ctx, agent, "", wire.NewAgentPause{Reason: "no key", ForS: 600})).OK(t)
	w.SQL(`INSERT INTO agents (name, runner, last_seen_at) VALUES ('gone', true, now() - interval '1 hour')`)
	for _, plan := range []*apptest.World{w, w.WithPlan(wire.NewPlan{Name: "private", Private: true})} {
		plan.Card("late", `"assignee": "member", "due": "2027-01-01", "description": "cc @member and @viewer"`)
		plan.Card("due today", `"assignee": "member", "due": "2027-01-02"`)
	}
	w.Mark()

	expect.Equal(t, "a member's", kinds(w, member), "question review plan gave_up cap runner_paused runner_gone assigned assigned mention overdue")
	expect.Equal(t, "a viewer's", kinds(w, viewer), "mention")
	expect.Equal(t, "the question", read(w, member)[0].Detail, "Which port?")
	for _, item := range read(w, member) {
		apptest.Done(w.Inbox.Dismiss(w.Ctx, member, item.ID)).OK(t)
	}
	expect.Equal(t, "after dismissing each", kinds(w, member), "")
	w.Happened("")
}

func TestADismissalIsOnePersonsAndLastsUntilItHappensAgain(t *testing.T) {
	w := apptest.New(t)
	ana, bo, agent := w.Person("ana", wire.RoleMember), w.Person("bo", wire.RoleMember), w.Agent("builder")
	card := w.Card("a")
	ask(w, agent)
	item := read(w, ana)[0].ID
	apptest.Done(w.Inbox.Dismiss(w.Ctx, agent, item)).Refused(t, "forbidden")
	for range 2 {
		apptest.Done(w.Inbox.Dismiss(w.Ctx, ana, item)).OK(t)
	}
	both := func() [2]string { return [2]string{kinds(w, ana), kinds(w, bo)} }
	expect.Equal(t, "when one has dismissed it", both(), [2]string{"", "question"})

	apptest.Try(w.Tasks.Unblock(w.Ctx, bo, tasks.Ref{ID: card.ID}, wire.Reason{Reason: "8080"})).OK(t)
	expect.Equal(t, "when it is answered", both(), [2]string{"", ""})
	ask(w, agent)
	expect.Equal(t, "when the agent asks again", both(), [2]string{"question", "question"})
}

func TestASessionPlanReachesPeopleAndNoAgent(t *testing.T) {
	w := apptest.New(t)
	writer := w.Agent("writer")
	own := documents.SessionRef(writer, w.Plan.ID, "")
	apptest.Try(w.Docs.WriteSessionPlan(w.Ctx, writer, own, wire.SessionPlanWrite{Content: "- [ ] a"})).OK(t)
	apptest.Try(w.Docs.RequestReview(w.Ctx, writer, own, wire.ReviewRequest{})).OK(t)
	expect.Equal(t, "a person's", kinds(w, w.Person("ana", wire.RoleMember)), "plan")
	expect.Equal(t, "another agent's", kinds(w, w.Agent("other")), "")
}

func TestDeletingACommentLeavesAnEarlierOnesMention(t *testing.T) {
	w := apptest.New(t)
	ana, bo := w.Person("ana", wire.RoleMember), w.Person("bo", wire.RoleMember)
	card := w.Card("a")
	w.Comment(bo, card.ID, "@ana please sign")
	apptest.Try(w.Tasks.DeleteComment(w.Ctx, w.Admin, w.Comment(w.Admin, card.ID, "@ana oops").ID)).OK(t)
	items := apptest.Try(w.Inbox.Read(w.Ctx, ana, "")).OK(t).Items
	expect.Equal(t, "who mentions her", apptest.Join(items, func(item wire.InboxItem) string { return item.From }), "bo")
}
