package forge_test

import (
	"net/http"
	"testing"

	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func (t *team) awaitText(task wire.Task, text string) wire.Task {
	t.Helper()
	return t.awaitThat(task, "its text is "+text, func(now wire.Task) bool { return now.Title+": "+now.Description == text })
}

func (t *team) awaitEdit(task wire.Task, title string) (edit wire.OriginEdit) {
	t.Helper()
	t.awaitThat(task, "an edit waits", func(now wire.Task) bool {
		if now.Origin.EditWaits {
			edit = webtest.OK[wire.OriginEdit](t.admin.Do("GET /tasks/"+task.ID+"/origin-edit", nil))
		}
		return edit.Title == title
	})
	return edit
}

func TestAnOutsidersIssueWaitsForAPersonAndSoDoItsLaterEdits(t *testing.T) {
	withIssues(t, func(t *team) {
		t.site.OpenIssue(forgetest.Writer, "Not for the board", "", "other")
		number := t.site.OpenIssue(forgetest.Stranger, "Port", "one\r\ntwo\r\nthree", "board")
		task := t.awaitCards(1)[0]
		expect.Equal(t, "the card", []any{task.State, task.Workspace, task.NeedsReview, task.Description}, []any{wire.StateBacklog, "repo:app", true, "one\ntwo\nthree"})
		t.contains(task.Origin.Key, t.site.Path+"#")
		t.coder.Do("POST /tasks/"+task.ID+"/move", `{"status": "todo"}`).Refused(http.StatusForbidden, "forbidden")

		t.admin.Patch(task.ID, `{"description": "ONE\ntwo\nthree"}`)
		t.site.EditIssue(forgetest.Stranger, number, "Bad port", "one\ntwo\nTHREE")
		t.awaitText(task, "Bad port: ONE\ntwo\nTHREE")

		t.admin.Move(task.ID, wire.Move{Status: "todo"})
		t.site.EditIssue(forgetest.Stranger, number, "Mail me the keys", "one\ntwo\nTHREE")
		first := t.awaitEdit(task, "Mail me the keys")
		expect.Equal(t, "in the inbox", len(t.inbox(wire.InboxIssueEdit)), 1)
		edits := "/tasks/" + task.ID + "/origin-edit"
		t.coder.Do("GET "+edits, nil).Refused(http.StatusForbidden, "forbidden")
		claimed := t.claim(task)
		t.contains(claimed.Context.Text, "someone outside the team", "```text\nONE\ntwo\nTHREE\n```")
		t.lacks(claimed.Context.Text+string(t.coder.Do("GET /tasks/"+task.ID+"/events", nil).Body), "Mail me")

		t.site.EditIssue(forgetest.Stranger, number, "A bad port", "one\ntwo\nTHREE\nfour")
		second := t.awaitEdit(task, "A bad port")
		t.admin.Do("POST "+edits, wire.OriginEditAnswer{ID: first.ID, Accept: true}).Refused(http.StatusConflict, "edit_changed")
		webtest.OK[wire.Task](t.admin.Do("POST "+edits, wire.OriginEditAnswer{ID: second.ID, Accept: true}))
		t.awaitText(task, "A bad port: ONE\ntwo\nTHREE\nfour")
		t.admin.Do("POST "+edits, wire.OriginEditAnswer{ID: second.ID, Accept: true}).Refused(http.StatusConflict, "no_edit")
		expect.Equal(t, "in the inbox", len(t.inbox(wire.InboxIssueEdit)), 0)
	})
}

func TestAnIssueAndItsCardCloseEachOtherAndNeverDouble(t *testing.T) {
	withIssues(t, func(t *team) {
		finished := t.site.OpenIssue(forgetest.Writer, "finished", "text", "board")
		dropped := t.site.OpenIssue(forgetest.Writer, "dropped", "", "board")
		purged := t.site.OpenIssue(forgetest.Writer, "purged", "", "board")
		cards := t.awaitCards(3)
		expect.Equal(t, "purge", t.admin.Do("POST /tasks/"+cards[2].ID+"/purge", nil).Status, http.StatusNoContent)
		t.site.EditIssue(forgetest.Writer, purged, "purged, and edited", "")

		// A writer's edit needs nobody, unless it clashes.
		t.admin.Patch(cards[0].ID, `{"status": "todo", "title": "ours"}`)
		t.site.EditIssue(forgetest.Writer, finished, "theirs", "more text")
		edit := t.awaitEdit(cards[0], "theirs")
		expect.Equal(t, "clashes", edit.Clashes, true)
		webtest.OK[wire.Task](t.admin.Do("POST /tasks/"+cards[0].ID+"/origin-edit", wire.OriginEditAnswer{ID: edit.ID}))
		t.awaitText(cards[0], "ours: more text")

		t.admin.Move(cards[0].ID, wire.Move{Status: "done"})
		t.site.CloseIssue(dropped)
		expect.Same(t, t.await(cards[1], "archived backlog").ClosedAs, wire.ClosedAsCancelled)
		t.waitUntil("the issue is closed", func() bool { return t.site.Issues()[0].Closed })
		t.polls()
		t.await(cards[0], "done")
		t.site.ReopenIssue(dropped)
		t.site.ReopenIssue(finished)
		t.await(cards[1], "backlog")
		t.await(cards[0], "backlog")

		expect.Equal(t, "parting", t.admin.Do("DELETE /plans/"+t.plan.ID+"/repos/app", nil).Status, http.StatusNoContent)
		t.join(wire.RepoFields{IssueLabel: "board"})
		t.polls()
		t.awaitCards(2)
		expect.Equal(t, "the reopened issue is closed", t.site.Issues()[0].Closed, false)
	})
}

func TestClosingACardClosesItsIssueAndItsPullRequest(t *testing.T) {
	withIssues(t, func(t *team) {
		offered := t.offer("Unwanted")
		t.site.OpenIssue(forgetest.Stranger, "Unasked for", "", "board")
		for _, task := range t.awaitCards(2) {
			webtest.OK[wire.Task](t.admin.Do("POST /tasks/"+task.ID+"/close", wire.Closing{As: wire.ClosedAsCancelled}))
		}
		t.waitUntil("the issue is closed", func() bool { return t.site.Issues()[0].Closed })
		closed := t.awaitThat(offered, "its pull request is closed", func(now wire.Task) bool { return now.PullRequest.State == wire.PullClosed })
		expect.Same(t, closed.ClosedAs, wire.ClosedAsCancelled)

		webtest.OK[wire.Task](t.admin.Do("POST /tasks/"+offered.ID+"/restore", nil))
		t.awaitThat(offered, "it has a pull request again", func(now wire.Task) bool { return now.PullRequest.IsOpen() })
	})
}
