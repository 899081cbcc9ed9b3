package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

const (
	asRunner = `{"supervised": true, "repos": ["app"]}`
	asLander = `{"supervised": true, "repos": ["app"], "kind": "land"}`
)

func (c crew) set(settings string) wire.Plan {
	c.t.Helper()
	return webtest.OK[wire.Plan](c.admin.Do("PATCH "+c.plan, settings))
}

func newLandingCrew(t *testing.T) crew {
	c := newCrew(t)
	c.set(`{"defaults": {"workspace": "repo:app"}, "land": true}`)
	return c
}

// reviewed makes a task whose work, commit aaaaaaa, is in review.
func (c crew) reviewed(title string, fields ...string) wire.Task {
	c.t.Helper()
	task := c.ready(title, fields...)
	c.report(c.claim(`{"task_id": "`+task.ID+`"}`), "complete", `{"summary": "made", "branch": "work", "commit": "aaaaaaa", "base_commit": "bbbbbbb"}`)
	return task
}

func TestApprovedWorkIsDoneOnlyWhenItHasLandedOneAtATime(t *testing.T) {
	c := newLandingCrew(t)
	first, second := c.reviewed("first"), c.reviewed("second")
	next := c.ready("next", `"deps": ["`+second.ID+`"]`)
	expect.Equal(t, "before approval", c.ops.Do("POST "+c.plan+"/claim", asLander).Status, 204)
	expect.Equal(t, "what lands", c.act(second.ID, "approve", "").Landing.Commit, "aaaaaaa")
	c.act(first.ID, "move", `{"status": "done"}`)
	c.stands(first.ID, "review review")
	c.admin.Do("POST /tasks/"+first.ID+"/move", `{"status": "done"}`).Refused(409, "not_landed")
	c.ops.Do("PATCH /tasks/"+first.ID, `{"status": "done"}`).Refused(409, "not_landed")
	expect.Equal(t, "why", c.why(first.ID), "no_lander")
	c.ops.Do("PUT /agents/ops", `{"repos": ["app"], "lands": true}`)
	expect.Equal(t, "why, with a lander", c.why(first.ID), "landing")
	c.nothingToClaim()

	landing := c.claim(asLander)
	expect.Equal(t, "the first approved", landing.Task.ID, second.ID)
	c.stands(second.ID, "review running")
	expect.Equal(t, "a second lander", c.ops.Do("POST "+c.plan+"/claim", asLander).Status, 204)
	c.ops.Do("POST "+c.plan+"/claim", `{"repos": ["app"], "kind": "land", "task_id": "`+first.ID+`"}`).Refused(409, "landing_busy")
	c.stands(next.ID, "todo waiting")
	c.report(landing, "complete", `{"summary": "landed", "commit": "ccccccc"}`)
	expect.Equal(t, "its landing", c.stands(second.ID, "done done").Landing, nil)
	dep := c.claim(asRunner).Context.Deps[0]
	expect.Equal(t, "the handoff", fmt.Sprint(dep.Summary, " ", dep.Commit, " ", dep.Landed), "made aaaaaaa true")

	c.set(`{"land": false}`)
	expect.Equal(t, "why, once the plan stops landing", c.why(first.ID), "landing_off")
	expect.Equal(t, "approved again", c.act(first.ID, "approve", "").State, wire.StateDone)
}

func TestAConflictSendsTheWorkBackAndOtherFailuresKeepItsApproval(t *testing.T) {
	c := newLandingCrew(t)
	task := c.reviewed("task", `"max_retries": 1`)
	c.act(task.ID, "approve", "")
	c.report(c.claim(asLander), "fail", `{"error": "the push was refused"}`)
	c.stands(task.ID, "blocked blocked")
	c.act(task.ID, "unblock", "")
	c.report(c.claim(asLander), "fail", `{"outcome": "conflict", "error": "a.txt conflicts"}`)
	expect.Equal(t, "its approval", c.stands(task.ID, "todo ready").Landing, nil)

	again := c.claim(asRunner)
	expect.Equal(t, "checkout", *again.Context.Checkout, wire.Checkout{Commit: "aaaaaaa", BaseCommit: "bbbbbbb", ReviewedCommit: "aaaaaaa", MergeBase: true})
	expect.Equal(t, "the agent is told", strings.Contains(again.Context.Text, "a.txt conflicts"), true)
	c.report(again, "complete", `{"commit": "ddddddd"}`)
	expect.Equal(t, "what lands now", c.act(task.ID, "approve", "").Landing.Commit, "ddddddd")
	c.act(task.ID, "request-changes", `{"comment": "on second thoughts"}`)
	expect.Equal(t, "a withdrawn approval", c.ops.Do("POST "+c.plan+"/claim", asLander).Status, 204)
}

func TestWorkThatNeedsNoReviewLandsAtOnceAndCannotGoRoundForEver(t *testing.T) {
	c := newLandingCrew(t)
	task := c.reviewed("task", `"needs_review": false, "max_retries": 1`)
	c.report(c.claim(asLander), "fail", `{"outcome": "check_failed"}`)
	expect.Equal(t, "runs", c.outcomes(task.ID), "completed check_failed!")
	expect.Equal(t, "its landing", c.stands(task.ID, "blocked blocked").Landing, nil)
}

func TestManyTasksAreRetriedAtOnceAndTheirWorkMayBeDiscarded(t *testing.T) {
	c := newLandingCrew(t)
	var failed []wire.Task
	for range 2 {
		failed = append(failed, c.ready("fails", `"max_retries": 1`))
		c.report(c.claim(asRunner), "fail", `{"commit": "aaaaaaa"}`)
	}
	held, free := c.ready("held"), c.ready("free")
	c.act(held.ID, "block", `{"reason": "wait"}`)
	c.admin.Do("POST "+c.plan+"/retry", wire.BulkRetry{TaskIDs: wire.Set([]string{free.ID, held.ID})}).Refused(409, "not_blocked")
	c.admin.Do("POST "+c.plan+"/retry", `{"task_ids": ["nonsense"]}`).Refused(422, "unknown_task")
	c.ops.Do("POST "+c.plan+"/retry", `{"discard": true}`).Refused(403, "forbidden")
	retry := func(body any) int {
		return len(webtest.OK[wire.List[wire.Task]](c.admin.Do("POST "+c.plan+"/retry", body)).Items)
	}
	expect.Equal(t, "an empty list", retry(`{"task_ids": []}`), 0)
	expect.Equal(t, "those that gave up", retry(nil), 2)
	c.stands(held.ID, "blocked blocked")

	again := c.claim(asRunner)
	expect.Equal(t, "it goes on", []string{again.Task.ID, again.Context.Checkout.Commit}, []string{failed[0].ID, "aaaaaaa"})
	c.report(again, "fail", "")
	retry(`{"discard": true}`)
	afresh := c.claim(asRunner)
	expect.Equal(t, "it starts again", []any{afresh.Task.FreshFrom, *afresh.Context.Checkout}, []any{3, wire.Checkout{}})
}

func TestTheDigestSortsTasksByWhatBecameOfThem(t *testing.T) {
	c := newLandingCrew(t)
	old := c.ready("old")
	since := c.act(old.ID, "move", `{"status": "done"}`).UpdatedAt.Add(1000).Format("2006-01-02T15:04:05.000000Z")
	c.admin.Patch(old.ID, `{"priority": 1}`)
	c.reviewed("finished", `"workspace": "scratch"`)
	c.reviewed("in review")
	c.act(c.reviewed("approved").ID, "approve", "")
	c.ready("gave up", `"max_retries": 1`)
	c.report(c.claim(""), "fail", `{"error": "boom", "usage": {"input_tokens": 7, "cost_usd": 0.5}}`)
	c.act(c.ready("held").ID, "block", `{"reason": "needs a key"}`)
	c.ready("untouched")
	c.ops.Do("PUT /agents/ops/pause", `{"reason": "bad key", "for_s": 60}`)

	digest := webtest.OK[wire.Digest](c.admin.Do("GET "+c.plan+"/digest?since="+since, nil))
	var got []string
	for _, part := range []wire.DigestPart{digest.Finished, digest.Failed, digest.Waiting, digest.Landing} {
		line := []string{fmt.Sprint(part.Count)}
		for _, item := range part.Items {
			line = append(line, item.Title+": "+item.Detail)
		}
		got = append(got, strings.Join(line, " | "))
	}
	expect.Equal(t, "parts", got, []string{
		"1 | finished: made", "1 | gave up: gave up after 1 of 1 failed attempts; the last was failed: boom",
		"2 | in review: made | held: needs a key", "1 | approved: made",
	})
	expect.Equal(t, "spent", []any{digest.Runs, digest.Spent}, []any{4, wire.Spent{Tokens: 7, CostUSD: 0.5, Unpriced: 3}})
	expect.Equal(t, "paused", digest.Paused[0].Paused.Reason, "bad key")
	expect.Equal(t, "in the last week", webtest.OK[wire.Digest](c.admin.Do("GET "+c.plan+"/digest?since=7d", nil)).Finished.Count, 2)
	for _, bad := range []string{"yesterday", "-1h", "0000-01-01T00:00:00Z", "99999999d"} {
		c.admin.Do("GET "+c.plan+"/digest?since="+bad, nil).Refused(422, "invalid_value")
	}
}
