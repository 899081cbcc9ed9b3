package runs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

const (
	asRunner = `"supervised": true, "repos": ["app"]`
	asUpdate = asRunner + `, "kind": "update", "runs_checks": true`
	asLander = asRunner + `, "kind": "land"`
	passed   = `"check": {"command": "make test", "passed": true}`
	same     = `"same_change": true`
)

// stack is a plan that stacks and lands, and a chain of cards in it, each of which depends on the one before.
type stack struct {
	*apptest.World
	runner  auth.Actor
	cards   []wire.Task
	commits int
}

func newStack(t *testing.T, length int, settings ...string) *stack {
	t.Helper()
	w := apptest.New(t).WithPlan(wire.NewPlan{Name: "feature", Template: "agents"})
	s := &stack{World: w, runner: w.Agent("runner")}
	w.Set(`"stack": true, "land": true, "defaults": {"workspace": "repo:app", "check": "make test"}`)
	w.Set(settings...)
	for n := range length {
		s.cards = append(s.cards, w.Card(fmt.Sprint("card ", n+1), apptest.After(s.cards[max(n-1, 0):]...)))
	}
	return s
}

func (s *stack) ref(number int) tasks.Ref { return tasks.Ref{ID: s.cards[number-1].ID} }

func (s *stack) card(number int) wire.Task { return s.Task(s.ref(number).ID) }

// claim fails unless that card is the first in the queue.
func (s *stack) claim(number int, as string) *wire.Claimed {
	s.T.Helper()
	claimed := s.Claim(s.runner, as)
	if claimed == nil || claimed.Task.Number != number {
		s.T.Fatalf("the claim %s got %+v, and not #%d; the cards are %s", as, claimed, number, s.standing())
	}
	return claimed
}

func (s *stack) finish(claimed *wire.Claimed, fields ...string) (commit string) {
	s.T.Helper()
	s.commits++
	commit = fmt.Sprintf("%07d%s", s.commits, strings.Repeat("a", 33))
	s.Complete(s.runner, claimed, append(fields, passed, fmt.Sprintf(`"branch": "b%d", "commit": %q`, claimed.Task.Number, commit))...)
	return commit
}

func (s *stack) work(numbers ...int) {
	s.T.Helper()
	for _, number := range numbers {
		s.finish(s.claim(number, asRunner), `"summary": "I did it"`)
	}
}

func (s *stack) fail(claimed *wire.Claimed, outcome wire.Outcome) {
	s.T.Helper()
	apptest.Try(s.Runs.Fail(s.Ctx, s.runner, claimed.Run.ID, wire.Failure{Outcome: outcome, Error: "it went wrong in a.go"})).OK(s.T)
}

func (s *stack) approve(numbers ...int) {
	s.T.Helper()
	for _, number := range numbers {
		apptest.Try(s.Tasks.Approve(s.Ctx, s.Admin, s.ref(number), wire.ReviewComment{})).OK(s.T)
	}
}

func (s *stack) sendBack(number int) {
	s.T.Helper()
	apptest.Try(s.Tasks.RequestChanges(s.Ctx, s.Admin, s.ref(number), wire.ReviewComment{Comment: "Again"})).OK(s.T)
}

func (s *stack) discard(number int) {
	s.T.Helper()
	apptest.Try(s.Tasks.Retry(s.Ctx, s.Admin, s.Plan.ID, wire.BulkRetry{TaskIDs: wire.Set([]string{s.ref(number).ID}), Discard: true})).OK(s.T)
}

// standing gives each card's state, whether it is approved, and its stack's status unless that is clear.
func (s *stack) standing() string {
	var all []string
	for n := range s.cards {
		task := s.card(n + 1)
		words := string(task.State)
		if task.Landing != nil {
			words += "+"
		}
		if task.HeldByStack() {
			words += " " + string(task.StackStatus())
		}
		all = append(all, words)
	}
	return strings.Join(all, ", ")
}

func (s *stack) stands(want string) {
	s.T.Helper()
	expect.Equal(s.T, "the cards", s.standing(), want)
}

func (s *stack) nothingFor(as string) {
	s.T.Helper()
	expect.Equal(s.T, "the claim "+as, s.Claim(s.runner, as), nil)
}

func (s *stack) why(number int) string {
	s.T.Helper()
	found := apptest.Try(s.Runs.Diagnose(s.Ctx, s.Admin, s.Plan.ID, s.card(number))).OK(s.T)[0]
	return found.Code + ": " + found.Detail + "; " + found.Fix
}

func TestACardStartsOnCheckedWorkAsDeepAsThePlanAllows(t *testing.T) {
	s := newStack(t, 4, `"stack": false, "stack_depth": 2`)
	elsewhere, scratch := s.Card("elsewhere", apptest.After(s.cards[0]), `"workspace": "repo:web"`), s.Card("scratch", apptest.After(s.cards[0]), `"workspace": "scratch"`)
	s.Complete(s.runner, s.claim(1, asRunner), `"commit": "abcdef0"`)
	s.Set(`"stack": true`)
	s.stands("review, waiting, waiting, waiting") // its check was not run
	s.sendBack(1)
	s.work(1)
	expect.Equal(t, "cards in no such repository", fmt.Sprint(s.Task(elsewhere.ID).State, " ", s.Task(scratch.ID).State), "waiting waiting")
	s.Set(`"stack": false`)
	s.stands("review, waiting, waiting, waiting")
	s.Set(`"stack": true`)

	claimed := s.claim(2, asRunner)
	expect.Equal(t, "its footing", claimed.Context.Checkout.Stack.On[0].Commit, s.card(1).Work.Commit)
	expect.Contains(t, claimed.Context.Text, "It stands on: #1 card 1", "I did it")
	s.finish(claimed)
	s.stands("review, review waits, waiting, waiting")
	expect.Contains(t, s.why(3), "#2 (at the top of a full stack)", "stack_depth")
	s.approve(2) // what is approved no longer counts
	s.work(3)
	s.stands("review, review+ waits, review waits, waiting")
	s.Set(`"stack_depth": 3`)
	s.work(4)

	apptest.Try(s.Plans.Update(s.Ctx, s.Admin, s.Plan.ID, apptest.Fields[wire.PlanPatch](t, `"stack_depth": 0`))).Refused(t, "invalid_value")
	apptest.Try(s.Plans.Create(s.Ctx, s.runner, apptest.Fields[wire.NewPlan](t, `"name": "mine", "stack": true`))).Refused(t, "forbidden")
}

func TestAStackIsApprovedInAnyOrderAndLandsFromTheBottom(t *testing.T) {
	s := newStack(t, 3)
	s.work(1, 2, 3)
	s.approve(3, 2)
	s.nothingFor(asLander)
	apptest.Try(s.Runs.Claim(s.Ctx, s.runner, s.Plan.ID, wire.Claim{Kind: wire.RunLand, Repos: []string{"app"}, TaskID: s.ref(3).ID})).Refused(t, "stacked")
	s.Set(`"stack": false`) // a stack that there is keeps its rules
	s.approve(1)
	s.finish(s.claim(1, asLander))
	s.stands("done, review+, review+ waits")

	s.finish(s.claim(2, asLander), `"squashed": true`)
	s.stands("done, done, review+ behind")
	s.nothingFor(asLander)
	expect.Contains(t, s.why(3), "no_updater", "planboard work")
	update := s.claim(3, asUpdate)
	expect.Equal(t, "its footing", *update.Context.Checkout.Stack, wire.StackCheckout{On: []wire.Below{}, Landed: []string{s.card(2).Work.Commit}})
	commit := s.finish(update, same)
	expect.Equal(t, "the commit to land", s.claim(3, asLander).Task.Landing.Commit, commit)
	expect.Equal(t, "its stack", s.card(3).Stack, nil)
}

func TestInAPlanThatLandsNothingACardIsDoneAfterThoseBelow(t *testing.T) {
	s := newStack(t, 3, `"land": false`)
	s.work(1, 2, 3)
	s.approve(3, 2)
	s.stands("review, review+ waits, review+ waits")
	apptest.Try(s.Tasks.Approve(s.Ctx, s.Admin, s.ref(3), wire.ReviewComment{})).Refused(t, "not_landed")
	s.approve(1)
	s.stands("done, done, done")
}

func TestAnApprovalSurvivesOnlyTheSameChange(t *testing.T) {
	s := newStack(t, 4)
	s.work(1, 2, 3, 4)
	seen := s.card(4).Work.Commit
	s.approve(2, 3)
	s.sendBack(1)
	s.stands("ready, review+ changing, review+ changing, review changing")
	s.nothingFor(asUpdate)
	s.work(1)
	s.stands("review, review+ behind, review+ changing, review changing")
	s.nothingFor(asRunner + `, "kind": "update"`) // it would not run the check

	update := s.claim(2, asUpdate)
	apptest.Try(s.Runs.Complete(s.Ctx, s.Admin, update.Run.ID, apptest.Fields[wire.Completion](t, same, `"commit": "abcdef0"`))).Refused(t, "forbidden")
	apptest.Try(s.Runs.Complete(s.Ctx, s.runner, update.Run.ID, wire.Completion{})).Refused(t, "required")
	s.finish(update, same)
	s.finish(s.claim(3, asUpdate))
	s.stands("review, review+ waits, review waits, review behind")
	expect.Equal(t, "whether it says that it differs", s.card(3).Work.Differs, true)

	s.finish(s.claim(4, asUpdate), same)
	attempt := apptest.Try(s.Runs.Reviewed(s.Ctx, s.card(4))).OK(t)
	expect.Equal(t, "the attempt in review", fmt.Sprint(attempt.Kind, attempt.Attempt, attempt.Summary, attempt.Commit), fmt.Sprint(wire.RunWork, 1, "I did it", s.card(4).Work.Commit))
	approved := apptest.Try(s.Tasks.Approve(s.Ctx, s.Admin, s.ref(4), wire.ReviewComment{Commit: seen})).OK(t)
	expect.Equal(t, "what an approval of the older commit lands", approved.Landing.Commit, approved.Work.Commit)
	expect.Equal(t, "runs of work, and of unknown cost", fmt.Sprint(approved.Work.Attempt, apptest.Try(s.Runs.Spent(s.Ctx, s.Admin, s.Plan.ID)).OK(t).Unpriced), "1 5")
}

func TestAnUpdateGetsNoSecondReviewByAnAgent(t *testing.T) {
	s := newStack(t, 2, `"review_agent": "critic"`)
	critic := s.Agent("critic")
	s.work(1, 2)
	for range 2 {
		s.Complete(critic, s.Claim(critic, asReview))
	}
	s.sendBack(1)
	s.work(1)
	update := s.claim(2, asUpdate)
	s.approve(2) // during its update
	s.finish(update, same)
	s.stands("review, review+ waits")
	s.Complete(critic, s.Claim(critic, asReview))
	expect.Equal(t, "another review", s.Claim(critic, asReview), nil)
}

func TestOnlyAConflictOrAFailedCheckGoesBackToAnAgent(t *testing.T) {
	s := newStack(t, 2)
	s.work(1, 2)
	change := func() {
		s.sendBack(1)
		s.work(1)
	}
	for _, outcome := range []wire.Outcome{wire.Conflict, wire.CheckFailed} {
		s.approve(2)
		change()
		s.fail(s.claim(2, asUpdate), outcome)
		s.stands("review, ready behind")
		rework := s.claim(2, asRunner)
		expect.Contains(t, rework.Context.Text, "Bringing the work up to date with what it stands on, by runner: "+string(outcome), "it went wrong in a.go")
		s.finish(rework)
		s.stands("review, review waits")
	}

	change()
	apptest.Try(s.Runs.Block(s.Ctx, s.runner, s.claim(2, asUpdate).Run.ID, wire.RunBlock{Reason: "the work below conflicts"})).OK(t)
	s.stands("review, blocked behind")
	change()
	for range 5 {
		s.SQL(`UPDATE tasks SET stack = (stack::jsonb - 'retry_at')::json WHERE id = $1`, s.ref(2).ID)
		s.fail(s.claim(2, asUpdate), wire.SpawnFailed)
		s.nothingFor(asUpdate)
	}
	expect.Contains(t, s.why(2), "gave_up", "5 tries at bringing it up to date")
	apptest.Try(s.Tasks.Unblock(s.Ctx, s.Admin, s.ref(2), wire.Reason{})).OK(t)
	s.stands("review, review behind")

	update := s.claim(2, asUpdate)
	s.sendBack(2)
	apptest.Try(s.Runs.Complete(s.Ctx, s.runner, update.Run.ID, apptest.Fields[wire.Completion](t, same, `"commit": "abcdef0"`))).Refused(t, "run_ended")
}

func TestCardsStopWhileOneBelowIsArchivedOrHasGivenUp(t *testing.T) {
	s := newStack(t, 4)
	s.work(1, 2, 3)
	s.approve(2)
	running := s.claim(4, asRunner)
	apptest.Try(s.Tasks.Archive(s.Ctx, s.runner, s.ref(1))).OK(t)
	s.stands("review, blocked+ broken, blocked broken, blocked broken")
	expect.Contains(t, s.card(2).Blocked.Reason+s.card(3).Blocked.Reason, "It stands on #1, and #1 is archived.", "It stands on #2, and #1 is archived.")
	expect.Contains(t, s.why(4), "stack_broken: #1 is archived")
	expect.Equal(t, "the run", *apptest.Try(s.Runs.Get(s.Ctx, s.Admin, running.Run.ID)).OK(t).Outcome, wire.Cancelled)
	apptest.Try(s.Tasks.Unblock(s.Ctx, s.Admin, s.ref(2), wire.Reason{})).Refused(t, "stack_broken")
	apptest.Try(s.Tasks.Restore(s.Ctx, s.Admin, s.ref(1))).OK(t)
	s.stands("review, review+ waits, review waits, ready waits")

	s.Edit(s.ref(1).ID, `"max_retries": 1`)
	s.sendBack(1)
	s.fail(s.claim(1, asRunner), wire.Failed)
	s.stands("blocked, blocked+ broken, blocked broken, blocked broken")
	expect.Contains(t, s.card(2).Blocked.Reason, "#1 has given up")
	apptest.Try(s.Tasks.Unblock(s.Ctx, s.Admin, s.ref(1), wire.Reason{})).OK(t)
	s.stands("ready, review+ changing, review changing, waiting changing")
}

func TestWorkOnWhatWasDiscardedOrDroppedNeverLands(t *testing.T) {
	s := newStack(t, 3)
	s.work(1, 2, 3)
	s.approve(2)
	apptest.Try(s.Tasks.RemoveDep(s.Ctx, s.runner, s.ref(3), s.ref(2).ID)).Refused(t, "forbidden")
	dropped := apptest.Try(s.Tasks.RemoveDep(s.Ctx, s.Admin, s.ref(3), s.ref(2).ID)).OK(t)
	expect.Contains(t, dropped.Blocked.Reason, "#2 is no longer a dependency of #3")
	apptest.Try(s.Tasks.Undo(s.Ctx, s.Admin, s.Plan.ID, apptest.Fields[wire.Undo](t, fmt.Sprintf(`"changes": [{"task_id": %q, "version": %d}]`, dropped.ID, dropped.Version)))).OK(t)
	s.stands("review, review+ waits, review waits")

	apptest.Try(s.Tasks.Block(s.Ctx, s.Admin, s.ref(1), wire.Reason{Reason: "Wrong"})).OK(t)
	s.discard(1)
	s.work(1)
	s.approve(1)
	s.finish(s.claim(1, asLander))
	s.stands("done, blocked+ broken, blocked broken")
	expect.Contains(t, s.card(2).Blocked.Reason, "the work of #1 was discarded")
	s.Edit(s.ref(2).ID, `"status": "review"`)
	s.stands("done, blocked broken, blocked broken")
	s.discard(2)
	expect.Equal(t, "its footing afresh", s.claim(2, asRunner).Context.Checkout.Stack, nil)
	expect.Contains(t, s.card(3).Blocked.Reason, "the work of #2 was discarded")
}

func TestWorkThatIsMadeDoneUnapprovedBecomesAPartOfTheDiffAbove(t *testing.T) {
	s := newStack(t, 2)
	s.work(1, 2)
	s.approve(2)
	s.sendBack(1)
	s.Edit(s.ref(1).ID, `"status": "done"`)
	s.stands("done, review+ behind")
	update := s.claim(2, asUpdate)
	expect.Equal(t, "its footing", *update.Context.Checkout.Stack, wire.StackCheckout{On: []wire.Below{}, Landed: []string{}})
	s.finish(update)
	s.stands("done, review")
	expect.Equal(t, "what it stands on", board.StandsOnWords(s.card(2)), "")
}
