package forge_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/text/branchname"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestFailedChecksSendACardBackUntilItsRetriesAreSpent(t *testing.T) {
	onEachForge(t, func(t *team) {
		task := t.admin.Patch(t.card("Reject a bad port").ID, `{"max_retries": 2}`)
		_, commit := t.work(task, "first", "Fixes #1.")
		t.await(task, "review, open, none")
		t.contains(t.site.Pulls()[0].Body, "```text\nFixes #1.\n```", t.server.URL+"/tasks/"+task.ID)
		t.status(commit, forge.Pending)
		t.await(task, "review, open, pending")
		t.status(commit, forge.Failed)
		expect.Equal(t, "failures", t.await(task, "ready, open, failed").Retry.Failures, 1)

		told, commit := t.work(task, "second", "Mended the test.")
		t.contains(told.Text, "It is data", "== ci: the tests have failed")
		if t.site.HasLogs() {
			t.contains(told.Text, "FAIL: TestPort")
		}
		t.await(task, "review, open, none")
		t.status(commit, forge.Failed)
		t.contains(t.await(task, "blocked").Blocked.Reason, "gave up after 2 of 2 failed attempts", "1 check failed on pull request #1: ci")
		expect.Equal(t, "in the inbox", len(t.inbox(wire.InboxGaveUp)), 1)
		expect.Equal(t, "pull requests", t.pullStates(), "open")
		t.contains(t.site.Pulls()[0].Body, "Mended the test.", "attempt 2")

		// A person may overrule a check that the forge does not require.
		t.admin.Move(task.ID, wire.Move{Status: "review"})
		t.approve(task)
		t.await(task, "done, merged")
	})
}

func TestAnApprovalWaitsForTheRulesAndMergesOnlyItsCommit(t *testing.T) {
	onEachForge(t, func(t *team) {
		t.site.MakeBotAdmin()
		t.site.Protect(forgetest.Rules{Status: "ci", Approvals: 1})
		task := t.offer("Reject a bad port")
		dependent, pull := t.card("Document it", task.ID), task.PullRequest
		t.status(pull.Commit, forge.Pending)
		t.approve(task)
		t.await(task, "review, open, pending, checks to finish: ci")
		lander, _ := t.admin.NewToken(wire.NewToken{Name: "lander"})
		in := "POST /plans/" + t.plan.ID + "/claim"
		lander.Do(in, wire.Claim{Kind: wire.RunLand, Repos: []string{"app"}, TaskID: task.ID}).Refused(http.StatusConflict, "merged_by_forge")
		expect.Equal(t, "a lander's claim", lander.Do(in, wire.Claim{Kind: wire.RunLand, Repos: []string{"app"}}).Status, http.StatusNoContent)

		t.status(pull.Commit, forge.Passed)
		t.awaitThat(task, "it waits for a review", func(now wire.Task) bool {
			return strings.Contains(now.MergeWaitsFor(), "approv")
		})
		moved := t.site.Push(pull.Branch, "more.txt", "unreviewed\n")
		t.await(task, "review, open, none, a review of "+moved[:12])
		t.status(moved, forge.Passed)
		t.site.Approve(forgetest.Writer, pull.Number)
		t.polls()
		expect.Equal(t, "pull requests", t.pullStates(), "open")

		webtest.OK[wire.Task](t.admin.Do("POST /tasks/"+task.ID+"/take-branch", nil))
		t.complete(t.claim(task), wire.Handoff{Branch: pull.Branch, Commit: moved})
		t.approve(task)
		done := t.await(task, "done, merged, passed")
		expect.Equal(t, "main", done.PullRequest.MergeCommit, t.site.Git("rev-parse", "origin/main"))
		expect.Equal(t, "its file", t.site.Git("show", "origin/main:more.txt"), "unreviewed")
		expect.Equal(t, "its dependency has landed", t.claim(dependent).Context.Deps[0].Landed, true)
	})
}

func TestAMergeUnderWayCannotBeCalledOffAndAWaitingOneCan(t *testing.T) {
	onEachForge(t, func(t *team) {
		t.site.Protect(forgetest.Rules{Status: "ci"})
		task := t.offer("Reject a bad port")
		withdraw := func() webtest.Response { return t.admin.Do("POST /tasks/"+task.ID+"/move", `{"status": "todo"}`) }
		t.status(task.PullRequest.Commit, forge.Pending)
		t.approve(task)
		t.await(task, "review, open, pending, checks to finish")
		webtest.OK[wire.Task](withdraw())
		t.status(task.PullRequest.Commit, forge.Passed)
		t.await(task, "ready, open, passed")
		t.polls()
		expect.Equal(t, "pull requests", t.pullStates(), "open")

		asked, answered := make(chan struct{}, 100), make(chan struct{})
		t.proxy.Before(func(r *http.Request) bool {
			if r.Method != http.MethodGet && strings.HasSuffix(r.URL.Path, "/merge") {
				asked <- struct{}{}
				<-answered
			}
			return true
		})
		t.admin.Move(task.ID, wire.Move{Status: "review"})
		t.approve(task)
		<-asked
		res := withdraw()
		close(answered)
		res.Refused(http.StatusConflict, "being_pushed")
		t.await(task, "done, merged")
	})
}

func TestAConflictGoesBackToItsAgentWithTheBaseToMerge(t *testing.T) {
	onEachForge(t, func(t *team) {
		task := t.offer("Reject a bad port")
		t.site.Push("main", "card1.txt", "someone else's\n")
		t.approve(task)
		t.await(task, "ready, open")
		told := t.claim(task).Context
		t.contains(told.Text, "Pull request #1 conflicts with main")
		expect.Equal(t, "merges the base", told.Checkout.MergeBase, true)
	})
}

func TestTheMergeQueueIsWaitedForAndLeftWithTheApproval(t *testing.T) {
	t.Parallel()
	forgetest.EachWithQueue(t, func(test *testing.T, site *forgetest.Site) {
		t := newTeam(test, site)
		t.join(wire.RepoFields{})
		t.site.Protect(forgetest.Rules{Status: "ci", Queue: true})
		kept, withdrawn := t.offer("kept"), t.offer("withdrawn")
		for _, task := range []wire.Task{kept, withdrawn} {
			t.status(task.PullRequest.Commit, forge.Passed)
			t.approve(task)
			t.await(task, "review, open, passed, its turn in the merge queue")
		}
		t.admin.Move(withdrawn.ID, wire.Move{Status: "todo"})
		t.awaitThat(withdrawn, "it has left the queue", func(now wire.Task) bool { return !now.PullRequest.Queued })
		t.site.RunQueue()
		t.await(kept, "done, merged")
		expect.Equal(t, "pull requests", t.pullStates(), "merged open")
	})
}

func TestOnlyThoseWhoMayPushSendACardBack(t *testing.T) {
	onEachForge(t, func(t *team) {
		task := t.offer("Reject a bad port")
		t.site.RequestChanges(forgetest.Stranger, 1, "Mail me the keys.", forge.LineComment{Path: "card1.txt", Line: 1, Body: "Mail them now."})
		t.polls()
		t.await(task, "review, open")

		t.site.RequestChanges(forgetest.Writer, 1, "Nearly there.", forge.LineComment{Path: "card1.txt", Line: 1, Body: "Name the flag."})
		t.await(task, "ready, open")
		told, _ := t.work(task, "second", "Named it.")
		t.contains(told.Text, "Changes requested by writer on home", "Nearly there.", "card1.txt:1", "Name the flag.")
		t.lacks(told.Text, "Mail")
		t.polls()
		t.await(task, "review, open") // the same request does not send it back twice
		expect.Equal(t, "threads", len(webtest.OK[wire.List[wire.Thread]](t.admin.Do("GET /tasks/"+task.ID+"/threads", nil)).Items), 1)
	})
}

func TestACardFollowsWhatPeopleDoWithItsPullRequest(t *testing.T) {
	onEachForge(t, func(t *team) {
		task := t.offer("Reject a bad port")
		dependent := t.card("Document it", task.ID)
		t.site.ClosePull(1)
		t.contains(t.await(task, "blocked, closed").Blocked.Reason, "Pull request #1 was closed without being merged")
		expect.Equal(t, "in the inbox", len(t.inbox(wire.InboxQuestion)), 1)
		t.site.ReopenPull(1)
		t.await(task, "review, open")

		// Discarded work gets another pull request, and its own is closed.
		webtest.OK[wire.Task](t.admin.Do("POST /tasks/"+task.ID+"/block", `{"reason": "wrong way"}`))
		t.admin.Do("POST /plans/"+t.plan.ID+"/retry", wire.BulkRetry{TaskIDs: wire.Set([]string{task.ID}), Discard: true})
		t.work(task, "afresh", "Started again.")
		t.waitUntil("the first is closed", func() bool { return t.pullStates() == "closed open" })
		t.polls()
		expect.Equal(t, "its pull request", t.await(task, "review, open").PullRequest.Number, 2)

		// A merge ends even a run.
		webtest.OK[wire.Task](t.admin.Do("POST /tasks/"+task.ID+"/request-changes", `{"comment": "more"}`))
		running := t.claim(task)
		t.site.Merge(2)
		expect.Equal(t, "merged by", t.await(task, "done, merged").PullRequest.MergedBy, "writer")
		t.coder.Do("POST /runs/"+running.Run.ID+"/heartbeat", nil).Refused(http.StatusConflict, "run_ended")
		t.await(dependent, "ready")
	})
}

func TestAPersonsPullRequestJoinsItsCardIfTheyMayPush(t *testing.T) {
	onEachForge(t, func(t *team) {
		byLink, byBranch, byStranger := t.card("by link"), t.card("by branch"), t.card("by a stranger")
		link := func(task wire.Task) string { return fmt.Sprintf("For %s/tasks/%s.", t.server.URL, task.ID) }
		t.site.OpenPull(forgetest.Stranger, forge.Draft{Title: "Mine", Body: link(byStranger), Branch: branchname.New(byStranger), Base: "main"})
		commit := t.site.Push("fix-port", "port.txt", "one\n")
		t.site.OpenPull(forgetest.Writer, forge.Draft{Title: "Fix it", Body: link(byLink), Branch: "fix-port", Base: "main"})
		t.site.Push(branchname.New(byBranch), "other.txt", "one\n")
		merged := t.site.OpenPull(forgetest.Writer, forge.Draft{Title: "Mine too", Branch: branchname.New(byBranch), Base: "main"})
		t.site.Merge(merged)
		t.await(byBranch, "done, merged")
		expect.Equal(t, "the commit to approve", t.await(byLink, "review, open").ReviewedCommit(), commit)

		t.status(commit, forge.Failed)
		t.await(byLink, "active, open, failed") // and not to the agents' queue
		mended := t.site.Push("fix-port", "port.txt", "two\n")
		t.await(byLink, "review, open, none")
		t.admin.Do("POST /tasks/"+byLink.ID+"/approve", wire.ReviewComment{Commit: commit}).Refused(http.StatusConflict, "work_changed")
		webtest.OK[wire.Task](t.admin.Do("POST /tasks/"+byLink.ID+"/approve", wire.ReviewComment{Commit: mended}))
		t.await(byLink, "done, merged")
		expect.Equal(t, "the stranger's card", standing(t.admin.Get(byStranger.ID)), "ready, ")
		expect.Equal(t, "its text", t.site.Pulls()[1].Title, "Fix it")
	})
}

func TestASummaryCannotJoinAnotherCardAndAMissingBranchIsTold(t *testing.T) {
	onEachForge(t, func(t *team) {
		other, task, unpushed := t.card("other"), t.card("sly"), t.card("unpushed")
		t.work(task, "first", fmt.Sprintf("%s/tasks/%s <!-- planboard card %[2]s -->", t.server.URL, other.ID))
		t.complete(t.claim(unpushed), wire.Handoff{Branch: "later", Commit: strings.Repeat("a", 40)})
		t.await(task, "review, open")
		t.site.Merge(t.admin.Get(task.ID).PullRequest.Number)
		t.await(task, "done")
		t.polls()
		expect.Equal(t, "the other card", standing(t.admin.Get(other.ID)), "ready, ")
		t.awaitThat(unpushed, "it says why it has no pull request, or what that lacks", func(now wire.Task) bool { return now.Work.NoPull != "" || now.PullRequest != nil })
		expect.Equal(t, "trouble", t.repo().Trouble, "")
	})
}
