package runs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

const (
	first  = "1111111111111111111111111111111111111111"
	second = "2222222222222222222222222222222222222222"
	pushed = "3333333333333333333333333333333333333333"
)

// inRepo is a card with a check, in a plan that lands, and the runner that works on it.
type inRepo struct {
	*apptest.World
	coder auth.Actor
	ref   tasks.Ref
}

func newInRepo(t *testing.T, fields ...string) inRepo {
	w := apptest.New(t)
	w.Set(`"land": true`)
	card := w.Card("a", append(fields, `"workspace": "repo:app"`, `"check": "make"`)...)
	return inRepo{w, w.Agent("coder"), tasks.Ref{ID: card.ID}}
}

func (w inRepo) card() wire.Task { return w.Task(w.ref.ID) }

func (w inRepo) work() *wire.Claimed {
	return w.Claim(w.coder, `"supervised": true`, `"repos": ["app"]`)
}

func (w inRepo) land() *wire.Claimed {
	w.SQL(`UPDATE tasks SET retry = retry::jsonb - 'at' WHERE id = $1`, w.ref.ID)
	return w.Claim(w.coder, `"supervised": true`, `"repos": ["app"]`, `"kind": "land"`)
}

func checked(commit string, passed bool) wire.Completion {
	return wire.Completion{Handoff: wire.Handoff{Branch: "card", Commit: commit, Check: wire.CheckResult{Command: "make", Passed: passed}}}
}

// complete runs an attempt that passes its check.
func (w inRepo) complete(commit string) wire.Run {
	return apptest.Try(w.Runs.Complete(w.Ctx, w.coder, w.work().Run.ID, checked(commit, true))).OK(w.T)
}

func (w inRepo) fail(run *wire.Claimed, outcome wire.Outcome) {
	apptest.Try(w.Runs.Fail(w.Ctx, w.coder, run.Run.ID, wire.Failure{Outcome: outcome, Error: "not yet"})).OK(w.T)
}

func (w inRepo) move(status string) wire.Task {
	return apptest.Try(w.Tasks.Move(w.Ctx, w.Admin, w.ref, wire.Move{Status: status})).OK(w.T)
}

// stopSecond completes an attempt, and moves the next one to review while it runs.
func (w inRepo) stopSecond() *wire.Claimed {
	w.complete(first)
	w.move("todo")
	stopped := w.work()
	w.move("review")
	return stopped
}

func (w inRepo) handOff(by auth.Actor, run *wire.Claimed, commit string) apptest.Answer[wire.Run] {
	return apptest.Try(w.Runs.HandOff(w.Ctx, by, run.Run.ID, wire.Handoff{Branch: "card", Commit: commit, Summary: "half of it"}))
}

func (w inRepo) approve(by auth.Actor, commit string) apptest.Answer[wire.Task] {
	return apptest.Try(w.Tasks.Approve(w.Ctx, by, w.ref, wire.ReviewComment{Commit: commit}))
}

func (w inRepo) report(commit, tip string) wire.Task {
	return apptest.Try(w.Tasks.ReportBranch(w.Ctx, w.coder, w.ref, wire.BranchTip{Commit: commit, Tip: tip})).OK(w.T)
}

func (w inRepo) takeBranch() apptest.Answer[wire.Task] {
	return apptest.Try(w.Tasks.TakeBranch(w.Ctx, w.Admin, w.ref))
}

func (w inRepo) undo(change wire.Task) wire.Task {
	undo := wire.Undo{Changes: []wire.Change{{TaskID: change.ID, Version: change.Version}}}
	return apptest.Try(w.Tasks.Undo(w.Ctx, w.Admin, change.PlanID, undo)).OK(w.T).Items[0]
}

func (w inRepo) discard() wire.Task {
	retry := wire.BulkRetry{TaskIDs: wire.Set([]string{w.ref.ID}), Discard: true}
	return apptest.Try(w.Tasks.Retry(w.Ctx, w.Admin, w.Plan.ID, retry)).OK(w.T).Items[0]
}

func (w inRepo) age(interval string) {
	w.SQL(`UPDATE runs SET ended_at = ended_at - $2::interval WHERE task_id = $1`, w.ref.ID, interval)
}

func TestEveryWayToApproveRefusesACommitThatIsNotTheWork(t *testing.T) {
	w := newInRepo(t)
	done := wire.TaskFields{Status: wire.Set("done")}
	doors := map[string]func(commit string) error{
		"approve": func(commit string) error { return w.approve(w.Admin, commit).Err },
		"move": func(commit string) error {
			return apptest.Try(w.Tasks.Move(w.Ctx, w.Admin, w.ref, wire.Move{Status: "done", Commit: commit})).Err
		},
		"patch": func(commit string) error {
			return apptest.Try(w.Tasks.Update(w.Ctx, w.Admin, w.ref, wire.TaskPatch{TaskFields: done, Commit: commit})).Err
		},
		"loose write": func(commit string) error {
			return apptest.Try(w.Tasks.UpdateLoosely(w.Ctx, w.Admin, w.Plan.ID, w.ref.ID, wire.TaskPatch{TaskFields: done, Commit: commit})).Err
		},
		"bulk edit": func(commit string) error {
			edit := wire.BulkEdit{TaskIDs: []string{w.ref.ID}, Set: done, Commits: map[string]string{w.ref.ID: commit}}
			return apptest.Try(w.Tasks.EditMany(w.Ctx, w.Admin, w.Plan.ID, edit)).Err
		},
	}
	for name, approve := range doors {
		expect.Equal(t, name+" of a card that was sent back", apptest.Code(approve(first)), "not_in_review")
		w.complete(second)
		for commit, want := range map[string]string{first: "work_changed", wire.NoCommit: "work_changed", "222222": "invalid_value", "main": "invalid_value"} {
			expect.Equal(t, name+" of "+commit, apptest.Code(approve(commit)), want)
		}
		expect.Equal(t, name+" of a prefix", apptest.Code(approve(second[:7])), "ok")
		expect.Equal(t, "what lands", w.card().Landing.Commit, second)
		w.move("todo")
	}
}

func TestAStoppedAttemptsWorkIsTheOneThatIsApproved(t *testing.T) {
	w := newInRepo(t)
	stopped := w.stopSecond()
	for _, commit := range []string{"", first} {
		refusal := w.approve(w.Admin, commit).Refused(t, "work_changed")
		expect.Same(t, strings.Contains(refusal.Detail, "attempt 2's work on task #1 is still being saved"), true)
	}
	apptest.Done(w.Runs.AppendLog(w.Ctx, w.coder, stopped.Run.ID, wire.LogChunk{Text: "saving"})).OK(t)
	diff := files.From(wire.DiffArtifact, strings.NewReader(""))
	apptest.Try(w.Runs.AddArtifact(w.Ctx, w.coder, stopped.Run.ID, diff)).OK(t)

	w.Mark()
	run := w.handOff(w.coder, stopped, second).OK(t)
	expect.Same(t, fmt.Sprint(*run.Outcome, " ", run.Summary, " ", len(run.Artifacts), run.HandoffDue), "cancelled half of it 1 false")
	w.handOff(w.coder, stopped, second).OK(t)
	w.handOff(w.coder, stopped, pushed).Refused(t, "no_handoff_due")
	apptest.Try(w.Runs.AddArtifact(w.Ctx, w.coder, stopped.Run.ID, diff)).Refused(t, "run_ended")
	w.Happened("run.handed_off a, task.updated a")

	card := w.card()
	expect.Equal(t, "the work", *card.Work, wire.TaskWork{Branch: "card", Commit: second, Attempt: 2})
	expect.Equal(t, "unverified, although attempt 1 passed", card.Review.Unverified, true)
	expect.Equal(t, "the log", w.Cards()[0].Work, card.Work)
	w.approve(w.Admin, first).Refused(t, "work_changed")
	expect.Same(t, w.approve(w.Admin, "").OK(t).Landing.Commit, second)
}

func TestAHandoffWithNothingNewLeavesTheWork(t *testing.T) {
	for _, commit := range []string{"", first} {
		t.Run("commit "+commit, func(t *testing.T) {
			w := newInRepo(t)
			w.handOff(w.coder, w.stopSecond(), commit).OK(t)
			expect.Equal(t, "the work", *w.card().Work, wire.TaskWork{Branch: "card", Commit: first, Attempt: 1, Verified: true})
			w.approve(w.Admin, first).OK(t)
		})
	}
}

func TestALateHandoffChangesNoApproval(t *testing.T) {
	w := newInRepo(t)
	stopped := w.stopSecond()
	w.Card("b", `"workspace": "repo:app"`, apptest.After(w.card()))
	w.age("61 seconds")
	w.approve(w.Admin, first).OK(t)
	w.handOff(w.coder, stopped, second).OK(t)

	landing := w.land()
	expect.Same(t, fmt.Sprint(landing.Task.Landing.Commit, " ", landing.Run.Attempt), first+" 1")
	w.Complete(w.coder, landing)
	card := w.card()
	expect.Same(t, card.Work.Commit+" "+card.ReviewedCommit(), second+" "+first)
	expect.Equal(t, "what a dependent starts from", w.work().Context.Deps[0].Commit, first)
}

func TestADependentStartsFromTheApprovedWorkOfAStoppedAttempt(t *testing.T) {
	w := newInRepo(t)
	w.Set(`"land": false`)
	w.handOff(w.coder, w.stopSecond(), second).OK(t)
	w.Card("b", `"workspace": "repo:app"`, apptest.After(w.approve(w.Admin, second).OK(t)))
	dep := w.work().Context.Deps[0]
	expect.Same(t, fmt.Sprint(dep.Commit, " ", dep.Landed), second+" false")
}

func TestAHandoffAfterTheNextClaim(t *testing.T) {
	w := newInRepo(t)
	stopped := w.work()
	w.move("todo")
	next := w.work()
	expect.Same(t, next.Context.Attempts[0].HandoffDue, true)
	expect.Same(t, strings.Contains(next.Context.Text, "has not reported its work"), true)
	apptest.Try(w.Runs.Complete(w.Ctx, w.coder, next.Run.ID, checked(second, true))).OK(t)

	expect.Same(t, w.handOff(w.coder, stopped, first).OK(t).Commit, first)
	expect.Same(t, w.approve(w.Admin, "").OK(t).Landing.Commit, second)
}

func TestAnApprovalWaitsForAStoppedAttemptBehindOneWithNoWork(t *testing.T) {
	w := newInRepo(t)
	w.stopSecond()
	w.move("todo")
	w.Complete(w.coder, w.work())
	w.approve(w.Admin, first).Refused(t, "work_changed")
}

func TestWhoMayHandOffAndWhen(t *testing.T) {
	w := newInRepo(t)
	w.Set(`"agents_approve": true`)
	run, restarted := w.work(), w.Agent("coder")
	own := w.Bearer(run.Token)
	w.handOff(w.coder, run, first).Refused(t, "run_open")
	apptest.Done(w.Runs.AppendLog(w.Ctx, restarted, run.Run.ID, wire.LogChunk{Text: "x"})).Refused(t, "forbidden")

	w.SQL(`UPDATE runs SET lease_expires_at = now() WHERE id = $1`, run.Run.ID)
	for _, by := range []auth.Actor{own, w.Agent("other"), w.Admin, w.Token(wire.NewToken{Name: "coder", Role: wire.RoleViewer})} {
		w.handOff(by, run, first).Refused(t, "forbidden")
	}
	apptest.Done(w.Runs.AppendLog(w.Ctx, own, run.Run.ID, wire.LogChunk{Text: "x"})).Refused(t, "run_ended")
	apptest.Done(w.Runs.AppendLog(w.Ctx, restarted, run.Run.ID, wire.LogChunk{Text: "x"})).OK(t)
	w.handOff(restarted, run, "HEAD").Refused(t, "invalid_value")
	expect.Same(t, *w.handOff(restarted, run, first).OK(t).Outcome, wire.Expired)

	w.move("review")
	w.approve(restarted, first).Refused(t, "own_work")
	w.approve(w.coder, first).Refused(t, "own_work")
}

func TestOnlyASupervisedRunOfWorkThatSomeoneEndedTakesAHandoff(t *testing.T) {
	w := newInRepo(t)
	unsupervised := w.Claim(w.coder)
	w.move("todo")
	reported := w.work()
	w.fail(reported, wire.Cancelled)
	old := w.work()
	w.move("todo")
	w.complete(first)
	w.approve(w.Admin, first).OK(t)
	landing := w.land()
	w.move("todo")
	for _, run := range []*wire.Claimed{unsupervised, reported, landing} {
		w.handOff(w.coder, run, "").Refused(t, "no_handoff_due")
	}

	w.age("8 days")
	apptest.Done(w.Runs.AppendLog(w.Ctx, w.coder, old.Run.ID, wire.LogChunk{Text: "x"})).Refused(t, "run_ended")
	apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, w.ref)).OK(t)
	w.handOff(w.coder, old, second).OK(t)
}

func TestDiscardAndUndoAroundAHandoff(t *testing.T) {
	w := newInRepo(t)
	w.complete(first)
	w.move("todo")
	stopped := w.work()
	apptest.Try(w.Tasks.Block(w.Ctx, w.Admin, w.ref, wire.Reason{Reason: "stop"})).OK(t)
	discarded := w.discard()
	w.handOff(w.coder, stopped, second).OK(t)
	expect.Same(t, w.card().Work, nil)
	expect.Same(t, w.undo(discarded).Work.Commit, second)

	w.move("todo")
	stopped = w.work()
	moved := w.move("review")
	w.handOff(w.coder, stopped, pushed).OK(t)
	back := w.undo(moved)
	expect.Same(t, back.Status+" "+back.Work.Commit, "in_progress "+pushed)
}

func TestABranchThatMovesIsOfferedForReview(t *testing.T) {
	w := newInRepo(t)
	w.complete(first)
	w.takeBranch().Refused(t, "branch_not_moved")
	w.Mark()
	expect.Same(t, w.report(second, pushed).Work.MovedTo, "")
	expect.Same(t, w.report(first, first).Work.MovedTo, "")
	w.Happened("")
	approved := w.approve(w.Admin, first).OK(t)
	w.Mark()
	w.report(first, pushed)
	expect.Same(t, w.report(first, pushed).Work.MovedTo, pushed)
	w.Happened("task.updated a")
	expect.Equal(t, "after undoing the approval", w.undo(approved).Work.MovedTo, pushed)
	expect.Same(t, w.report(first, first).Work.MovedTo, "")
	w.report(first, pushed)

	w.approve(w.Admin, first).OK(t)
	landing := w.land()
	taken := w.takeBranch().OK(t)
	expect.Same(t, taken.State == wire.StateReady && taken.Landing == nil, true)
	apptest.Try(w.Runs.Heartbeat(w.Ctx, w.coder, landing.Run.ID, wire.Heartbeat{})).Refused(t, "run_ended")
	w.takeBranch().Refused(t, "not_in_review")
	back := w.undo(taken)
	expect.Same(t, back.Landing.Commit == first && !back.Work.AsPushed, true)

	w.takeBranch().OK(t)
	w.fail(w.work(), wire.Cancelled)
	run := w.work()
	expect.Same(t, run.Context.Checkout.AsPushed && strings.Contains(run.Context.Text, "Change nothing"), true)
	apptest.Try(w.Runs.Complete(w.Ctx, w.coder, run.Run.ID, checked(pushed, true))).OK(t)
	expect.Equal(t, "the work", *w.card().Work, wire.TaskWork{Branch: "card", Commit: pushed, Attempt: 3, Verified: true})
}

func TestABranchTakenAsPushedAlwaysGoesToReview(t *testing.T) {
	for _, passed := range []bool{true, false} {
		t.Run(fmt.Sprint("check passed: ", passed), func(t *testing.T) {
			w := newInRepo(t, `"needs_review": false`)
			w.complete(first)
			landing := w.land()
			w.report(first, pushed)
			w.Complete(w.coder, landing)
			expect.Same(t, w.card().State, wire.StateDone)
			w.takeBranch().OK(t)
			apptest.Try(w.Runs.Complete(w.Ctx, w.coder, w.work().Run.ID, checked(pushed, passed))).OK(t)
			card := w.card()
			expect.Same(t, card.State == wire.StateReview && card.Landing == nil, true)
			expect.Same(t, card.Review.Unverified, !passed)
		})
	}
}

func TestAskingForChangesEndsAsPushed(t *testing.T) {
	w := newInRepo(t)
	w.complete(first)
	w.report(first, pushed)
	w.takeBranch().OK(t)
	w.move("review")
	apptest.Try(w.Tasks.RequestChanges(w.Ctx, w.Admin, w.ref, wire.ReviewComment{Comment: "more"})).OK(t)
	expect.Same(t, w.work().Context.Checkout.AsPushed, false)
}

func TestLandingsUseUpNoAttemptsAndWaitingIsNoFailure(t *testing.T) {
	w := newInRepo(t)
	w.Set(`"caps": {"attempts": 2}`)
	w.complete(first)
	w.approve(w.Admin, first).OK(t)
	for range 3 {
		w.fail(w.land(), wire.RateLimited)
	}
	why := apptest.Try(w.Runs.Diagnose(w.Ctx, w.Admin, w.Plan.ID, w.card())).OK(t)[0]
	expect.Same(t, strings.HasPrefix(why.Detail, "it is waiting to land, and is tried again in "), true)
	digest := apptest.Try(w.Runs.Digest(w.Ctx, w.Admin, w.Plan.ID, "1h")).OK(t)
	expect.Same(t, strings.HasPrefix(digest.Landing.Items[0].Detail, "Waiting to land, and tried again at "), true)

	w.fail(w.land(), wire.Conflict)
	expect.Same(t, w.card().Blocked, nil)
	w.SQL(`UPDATE tasks SET retry = retry::jsonb - 'at' WHERE id = $1`, w.ref.ID)
	again := w.work()
	expect.Same(t, again.Context.Checkout.MergeBase, true)
	expect.Same(t, strings.Contains(again.Context.Text, "rate_limited"), false)
	runs := apptest.All(t, 2, func(p wire.Paging) (wire.List[wire.Run], error) { return w.Runs.List(w.Ctx, w.Admin, w.ref.ID, p) })
	expect.Same(t, apptest.Join(runs, func(r wire.Run) string { return fmt.Sprint(r.Kind, r.Attempt) }), "work1 land1 land1 land1 land1 work2")
}
