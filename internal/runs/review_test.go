package runs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

const (
	asReview = `"kind": "review"`
	blocking = `"findings": [{"path": "a.go", "line": 1, "body": "It leaks", "blocking": true}, {"path": "a.go", "line": 2, "body": "A nit"}]`
)

// reviewed is a plan whose review agent is critic, which is online, and one card that needs review.
type reviewed struct {
	*apptest.World
	coder, critic auth.Actor
	card          tasks.Ref
}

func newReviewed(w *apptest.World, fields ...string) reviewed {
	w.T.Helper()
	r := reviewed{World: w, coder: w.Agent("coder"), critic: w.Agent("critic")}
	w.Set(`"review_agent": "critic"`)
	r.card.ID = w.Card("a", append(fields, `"needs_review": true`)...).ID
	expect.Equal(w.T, "a review before any work", w.Claim(r.critic, asReview), nil)
	return r
}

func commitOf(n int) string { return strings.Repeat(fmt.Sprint(n), 40) }

// work has coder complete the card with its nth commit, and returns its claim.
func (r reviewed) work(n int) *wire.Claimed {
	r.T.Helper()
	claimed := r.Claim(r.coder)
	r.Complete(r.coder, claimed, fmt.Sprintf(`"summary": "I did it", "branch": "b", "commit": %q, "usage": {"cost_usd": 1}`, commitOf(n)))
	return claimed
}

func (r reviewed) review(fields ...string) wire.Run {
	r.T.Helper()
	return r.Complete(r.critic, r.Claim(r.critic, asReview), fields...)
}

// stands checks the card's state and that of its review, and whether people are called to it.
func (r reviewed) stands(want string) wire.Task {
	r.T.Helper()
	expect.Equal(r.T, "the card", r.standing(), want)
	return r.Task(r.card.ID)
}

func (r reviewed) standing() string {
	task := r.Task(r.card.ID)
	words := strings.TrimSpace(fmt.Sprint(task.State, " ", task.AgentReview().Status))
	for _, item := range apptest.Try(r.Inbox.Read(r.Ctx, r.Admin, "")).OK(r.T).Items {
		if item.TaskID == task.ID {
			return words + ", in the inbox"
		}
	}
	return words
}

func (r reviewed) why() wire.Diagnosis {
	return apptest.Try(r.Runs.Diagnose(r.Ctx, r.Admin, r.Plan.ID, r.Task(r.card.ID))).OK(r.T)[0]
}

func TestBlockingFindingsSendACardBackTwiceAndThenToAPerson(t *testing.T) {
	r := newReviewed(apptest.New(t), `"max_retries": 1`, `"resources": ["db"]`)
	for round := 1; round <= 3; round++ {
		work := r.work(round)
		expect.Equal(t, "the attempt", work.Run.Attempt, round)
		if round > 1 {
			expect.Contains(t, work.Context.Text, "a.go:1", "It leaks", "cannot go on", "by critic: completed", "One leak")
		}
		r.stands("review waiting")
		expect.Equal(t, "another agent's claim", r.Claim(r.coder, asReview), nil)

		claimed := r.Claim(r.critic, asReview)
		r.stands("review running")
		expect.Equal(t, "what it reviews", fmt.Sprint(claimed.Run.Attempt, claimed.Run.Commit), fmt.Sprint(round, commitOf(round)))
		expect.Contains(t, claimed.Context.Text, "# Review the work on task #1", "I did it", commitOf(round))
		expect.Equal(t, "open threads", len(claimed.Context.Threads), 2*(round-1))
		expect.Equal(t, "resources held", r.Count(`SELECT cardinality(resources) FROM runs WHERE id = $1`, claimed.Run.ID), 0)
		expect.Equal(t, "why it waits", r.why().Code, "agent_review")
		r.Complete(r.critic, claimed, blocking, `"summary": "One leak", "usage": {"cost_usd": 0.5}`)
	}
	task := r.stands("review blocking, in the inbox")
	expect.Equal(t, "its budgets", task.Retry, wire.Retry{Runs: 3, SentBack: 2})
	expect.Equal(t, "its work", *task.Work, wire.TaskWork{Branch: "b", Commit: commitOf(3), Attempt: 3})
	expect.Contains(t, r.why().Detail, "critic left 1 blocking finding, and it has sent the card back twice")
	expect.Equal(t, "spent", apptest.Try(r.Runs.Spent(r.Ctx, r.Admin, r.Plan.ID)).OK(t).CostUSD, 4.5)
	digest := apptest.Try(r.Runs.Digest(r.Ctx, r.Admin, r.Plan.ID, "1h")).OK(t)
	expect.Equal(t, "the digest", fmt.Sprint(digest.Spent.CostUSD, digest.Waiting.Items[0].Detail), "4.5I did it")

	apptest.Try(r.Tasks.RequestChanges(r.Ctx, r.Admin, r.card, wire.ReviewComment{Comment: "It is right"})).OK(t)
	r.work(4)
	r.review(blocking)
	r.stands("ready")
}

func TestACommitHasOneReview(t *testing.T) {
	r := newReviewed(apptest.New(t))
	r.work(1)
	r.review(blocking)
	r.work(1)
	r.stands("review skipped, in the inbox")
	apptest.Try(r.Runs.Claim(r.Ctx, r.critic, r.Plan.ID, wire.Claim{Kind: wire.RunReview, TaskID: r.card.ID})).Refused(t, "no_review_due")
}

func TestWorkWithNoCommitIsReviewedAfterEachAttempt(t *testing.T) {
	r := newReviewed(apptest.New(t))
	r.Complete(r.coder, r.Claim(r.coder))
	r.review(blocking)
	r.Complete(r.coder, r.Claim(r.coder))
	expect.Equal(t, "the attempt", r.review().Attempt, 2)
	r.stands("review passed, in the inbox")
}

func TestAPersonsVerdictCancelsAReviewAndItsLateResultChangesNothing(t *testing.T) {
	r := newReviewed(apptest.New(t))
	r.work(1)
	late := r.Claim(r.critic, asReview)
	apptest.Try(r.Tasks.RequestChanges(r.Ctx, r.Admin, r.card, wire.ReviewComment{Comment: "No"})).OK(t)
	r.work(2)
	r.Mark()
	apptest.Try(r.Runs.Complete(r.Ctx, r.critic, late.Run.ID, apptest.Fields[wire.Completion](t, blocking))).Refused(t, "run_ended")
	r.Happened("")

	second := r.Claim(r.critic, asReview)
	approved := apptest.Try(r.Tasks.Approve(r.Ctx, r.Admin, r.card, wire.ReviewComment{})).OK(t)
	r.stands("done")
	ended := apptest.Try(r.Runs.Get(r.Ctx, r.Admin, second.Run.ID)).OK(t)
	expect.Equal(t, "the review", fmt.Sprint(*ended.Outcome, " ", ended.Error, " ", ended.Commit), "cancelled admin approved the work "+commitOf(2))

	apptest.Try(r.Tasks.Undo(r.Ctx, r.Admin, r.Plan.ID, apptest.Fields[wire.Undo](t, fmt.Sprintf(`"changes": [{"task_id": %q, "version": %d}]`, approved.ID, approved.Version)))).OK(t)
	r.stands("review failed, in the inbox")
}

func TestNewerWorkCancelsAReviewAndGetsItsOwn(t *testing.T) {
	r := newReviewed(apptest.New(t))
	r.Complete(r.coder, r.Claim(r.coder), `"commit": "`+commitOf(1)+`"`)
	first := r.Claim(r.critic, asReview)
	apptest.Try(r.Runs.Fail(r.Ctx, r.critic, first.Run.ID, wire.Failure{})).OK(t)
	r.Edit(r.card.ID, `"status": "todo"`)
	stopped := r.Claim(r.coder, `"supervised": true`)
	r.Edit(r.card.ID, `"status": "review"`)
	r.stands("review skipped, in the inbox")
	apptest.Try(r.Runs.HandOff(r.Ctx, r.coder, stopped.Run.ID, wire.Handoff{Commit: commitOf(2)})).OK(t)
	expect.Equal(t, "the commit", r.stands("review waiting").AgentReview().Commit, commitOf(2))
}

func TestAReviewAgentLeavesItsOwnWork(t *testing.T) {
	r := newReviewed(apptest.New(t))
	r.Complete(r.critic, r.Claim(r.critic))
	expect.Contains(t, r.stands("review skipped, in the inbox").AgentReview().Detail, "does not review its own work")

	r.Edit(r.card.ID, `"status": "todo"`)
	r.Complete(r.Admin, r.Claim(r.Admin, `"agent": "coder"`))
	r.stands("review waiting")
	named := wire.Claim{Kind: wire.RunReview, Agent: "critic", TaskID: r.card.ID}
	apptest.Try(r.Runs.Claim(r.Ctx, r.Admin, r.Plan.ID, named)).Refused(t, "own_work")
	expect.Equal(t, "a claim by the same token", r.Claim(r.Admin, asReview, `"agent": "critic"`), nil)
	expect.Contains(t, r.stands("review skipped, in the inbox").AgentReview().Detail, "its token did this")
}

func TestACardNeverHidesBehindAnAgentThatDoesNotCome(t *testing.T) {
	const age = `UPDATE tasks SET review = jsonb_set(review::jsonb, '{agent,since}', to_jsonb(now() - $1::interval))::json`
	for why, keepAway := range map[string]func(r reviewed){
		"it is offline": func(r reviewed) { apptest.Try(r.Agents.SignOff(r.Ctx, r.critic, "")).OK(r.T) },
		"it has paused": func(r reviewed) {
			apptest.Try(r.Agents.Pause(r.Ctx, r.critic, "", wire.NewAgentPause{Reason: "no key", ForS: 600})).OK(r.T)
		},
		"today's runs have cost $1.00":       func(r reviewed) { r.Set(`"caps": {"usd_per_day": 1}`) },
		"the plan is paused":                 func(r reviewed) { r.Set(`"paused": true`) },
		"it did not start within 15 minutes": func(r reviewed) { r.SQL(age, "16 minutes") },
	} {
		t.Run(why, func(t *testing.T) {
			r := newReviewed(apptest.New(t))
			r.work(1)
			r.SQL(age, "1 minute")
			apptest.Done(r.Runs.CallPeople(r.Ctx, r.Plan.ID)).OK(t)
			r.stands("review waiting")

			keepAway(r)
			expect.Eventually(t, "people are called", func() bool { return r.standing() == "review late, in the inbox" })
			expect.Contains(t, r.Task(r.card.ID).AgentReview().Detail, "critic has not reviewed it: "+why)

			r.Set(`"paused": false, "caps": {"usd_per_day": null}`)
			r.review()
			r.stands("review passed, in the inbox")
		})
	}
}

func TestAReviewThatExpiresCallsAPersonAndSpendsNoRetry(t *testing.T) {
	r := newReviewed(apptest.New(t))
	r.work(1)
	r.SQL(`UPDATE runs SET lease_expires_at = now() WHERE id = $1`, r.Claim(r.critic, asReview).Run.ID)
	expect.Eventually(t, "people are called", func() bool { return r.standing() == "review failed, in the inbox" })
	task := r.Task(r.card.ID)
	expect.Contains(t, task.AgentReview().Detail, "critic did not finish its review: no heartbeat came")
	expect.Equal(t, "its budgets", task.Retry, wire.Retry{Runs: 1})
	expect.Equal(t, "a second try", r.Claim(r.critic, asReview), nil)
}

func TestAWaitingClaimIsWokenForAReview(t *testing.T) {
	r := newReviewed(apptest.New(t))
	answer := apptest.Meanwhile(func() (*wire.Claimed, error) {
		return r.Runs.Claim(r.Ctx, r.critic, r.Plan.ID, wire.Claim{Kind: wire.RunReview, WaitS: 60})
	})
	expect.Eventually(t, "the claim waits", func() bool { return r.Runs.Looks.Load() > 0 })
	r.work(1)
	expect.Equal(t, "the card", answer().OK(t).Task.ID, r.card.ID)
}

func TestAReviewsTokenReportsAndAddsNothing(t *testing.T) {
	r := newReviewed(apptest.New(t))
	work := r.Claim(r.coder)
	apptest.Try(r.Runs.Complete(r.Ctx, r.coder, work.Run.ID, apptest.Fields[wire.Completion](t, blocking))).Refused(t, "invalid_value")
	r.Complete(r.coder, work, `"commit": "`+commitOf(1)+`"`)
	claimed := r.Claim(r.critic, asReview, `"supervised": true`)
	own := r.Bearer(claimed.Token)
	complete := func(fields string) apptest.Answer[wire.Run] {
		return apptest.Try(r.Runs.Complete(r.Ctx, own, claimed.Run.ID, apptest.Fields[wire.Completion](t, fields)))
	}
	r.Mark()
	apptest.Try(r.Tasks.Create(r.Ctx, own, r.Plan.ID, apptest.Fields[wire.NewTask](t, `"title": "more"`))).Refused(t, "forbidden")
	apptest.Try(r.Docs.Write(r.Ctx, own, documents.Ref{PlanID: r.Plan.ID, Name: "n"}, wire.DocWrite{Content: wire.Set("x")})).Refused(t, "forbidden")
	apptest.Try(r.Tasks.Approve(r.Ctx, own, r.card, wire.ReviewComment{})).Refused(t, "forbidden")
	complete(`"commit": "`+commitOf(2)+`"`).Refused(t, "work_changed")
	expect.Equal(t, "the field", complete(`"findings": [{"path": "a.go", "line": 1}]`).Refused(t, "required").Field, "findings[0].body")
	expect.Equal(t, "the verdict's findings", len(complete(blocking).OK(t).Verdict.Findings), 2)
	r.Happened("")
}

func TestAnotherReviewAgentTakesOverOrPeopleDo(t *testing.T) {
	r := newReviewed(apptest.New(t))
	r.work(1)
	r.Set(`"review_agent": "judge"`)
	expect.Equal(t, "who is to review", r.stands("review waiting").AgentReview().Name, "judge")
	expect.Equal(t, "the old one's claim", r.Claim(r.critic, asReview), nil)
	r.Set(`"review_agent": null`)
	r.stands("review, in the inbox")

	r.Set(`"review_agent": "critic"`)
	r.Edit(r.card.ID, `"status": "todo"`)
	r.work(2)
	claimed := r.Claim(r.critic, asReview)
	r.Set(`"review_agent": ""`)
	r.stands("review failed, in the inbox")
	apptest.Try(r.Runs.Complete(r.Ctx, r.critic, claimed.Run.ID, wire.Completion{})).Refused(t, "run_ended")
}

func TestOnlyPeopleAndAdminsNameAReviewAgent(t *testing.T) {
	r := newReviewed(apptest.New(t))
	named := wire.WorkflowFields{ReviewAgent: wire.Set("coder")}
	apptest.Try(r.Plans.Update(r.Ctx, r.coder, r.Plan.ID, wire.PlanPatch{WorkflowFields: named})).Refused(t, "forbidden")
	apptest.Try(r.Plans.Create(r.Ctx, r.coder, wire.NewPlan{Name: "mine", WorkflowFields: named})).Refused(t, "forbidden")
	apptest.Try(r.Plans.Copy(r.Ctx, r.coder, r.Plan.ID, wire.PlanCopy{Name: "mine"})).Refused(t, "forbidden")
	expect.Equal(t, "an admin's copy", apptest.Try(r.Plans.Copy(r.Ctx, r.Admin, r.Plan.ID, wire.PlanCopy{Name: "next"})).OK(t).ReviewAgent, "critic")
}
