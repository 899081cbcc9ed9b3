package runs_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/portability/exports"
	"github.com/planboard-dev/planboard/internal/portability/imports"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// rework sends a card back, and gives it another commit.
func (s *stack) rework(number int) {
	s.T.Helper()
	s.sendBack(number)
	s.work(number)
}

func (s *stack) land(number int, fields ...string) {
	s.T.Helper()
	s.approve(number)
	s.finish(s.claim(number, asLander), fields...)
}

func TestAStackOutlastsItsUpdate(t *testing.T) {
	s := newStack(t, 2)
	s.work(1, 2)
	s.sendBack(2)
	s.claim(2, asRunner)
	s.Edit(s.ref(2).ID, `"status": "review"`)
	s.SQL(`UPDATE runs SET handoff_due = false`)
	s.approve(2)
	update := s.claim(2, asUpdate)
	s.land(1)
	s.stands("done, review+ behind")
	s.fail(update, wire.Crashed)
	s.stands("done, review+")
}

func TestACardWithNoWorkWaitsForNoUpdate(t *testing.T) {
	s := newStack(t, 2)
	s.work(1)
	s.Complete(s.runner, s.claim(2, asRunner))
	s.stands("review, review waits")
	s.land(1, `"squashed": true`)
	s.stands("done, review")
}

func TestARunThatComesToNoResultForgetsNothingThatTheBranchHolds(t *testing.T) {
	unfinished := func(t *testing.T) *stack {
		s := newStack(t, 2)
		s.work(1)
		failure := apptest.Fields[wire.Failure](t, `"outcome": "cancelled", "commit": "abcdef0"`)
		apptest.Try(s.Runs.Fail(s.Ctx, s.runner, s.claim(2, asRunner).Run.ID, failure)).OK(t)
		return s
	}
	t.Run("squashed work", func(t *testing.T) {
		s := unfinished(t)
		s.land(1, `"squashed": true`)
		s.fail(s.claim(2, asRunner), wire.Cancelled)
		expect.Equal(t, "its footing", s.claim(2, asRunner).Context.Checkout.Stack, &wire.StackCheckout{On: []wire.Below{}, Landed: []string{s.card(1).Work.Commit}})
	})
	t.Run("unapproved work", func(t *testing.T) {
		s := unfinished(t)
		s.sendBack(1)
		s.Edit(s.ref(1).ID, `"status": "done"`)
		s.Edit(s.ref(2).ID, `"status": "review"`)
		s.approve(2)
		s.fail(s.claim(2, asUpdate), wire.Crashed)
		s.stands("done, review+ behind")
	})
}

func TestWorkThatNeverLandedIsShownOnceThePlanLands(t *testing.T) {
	s := newStack(t, 2, `"land": false`)
	s.work(1, 2)
	s.approve(1)
	s.Edit(s.ref(2).ID, `"deps": []`)
	s.stands("done, review")
	s.Set(`"land": true`)
	s.approve(2)
	s.stands("done, review+ behind")
}

func TestAStopEndsWhenItsCardLeavesTheRepository(t *testing.T) {
	s := newStack(t, 2)
	s.work(1, 2)
	apptest.Try(s.Tasks.Archive(s.Ctx, s.Admin, s.ref(1))).OK(t)
	s.Edit(s.ref(2).ID, `"workspace": "scratch"`)
	expect.Equal(t, "whether its stack stops it", board.IsStoppedByStack(s.card(2)), false)
	apptest.Try(s.Tasks.Unblock(s.Ctx, s.Admin, s.ref(2), wire.Reason{})).OK(t)
	s.Edit(s.ref(2).ID, `"workspace": "repo:app"`)
	s.stands("review, blocked broken")
}

func TestAStopSaysTrulyWhyWorkIsLost(t *testing.T) {
	s := newStack(t, 2)
	s.work(1, 2)
	s.Edit(s.ref(1).ID, `"workspace": "repo:web"`)
	expect.Contains(t, s.card(2).Blocked.Reason, "#1 has no such work in app")
	s.Edit(s.ref(1).ID, `"workspace": "repo:app"`)
	s.stands("review, review waits")
}

func TestAConflictBelowEndsWhenThatWorkLands(t *testing.T) {
	s := newStack(t, 2)
	s.work(1, 2)
	s.rework(1)
	apptest.Try(s.Runs.Block(s.Ctx, s.runner, s.claim(2, asUpdate).Run.ID, wire.RunBlock{Reason: "the work below conflicts with the base"})).OK(t)
	s.land(1)
	s.stands("done, review behind")
}

func TestAConflictWithWorkThatIsBeingReplacedCallsNoAgent(t *testing.T) {
	s := newStack(t, 2)
	s.work(1, 2)
	s.approve(2)
	s.rework(1)
	update := s.claim(2, asUpdate)
	s.sendBack(1)
	s.fail(update, wire.Conflict)
	s.stands("ready, review+ changing")
	s.work(1)
	s.finish(s.claim(2, asUpdate), same)
	s.stands("review, review+ waits")
}

func TestAConflictWithNowhereToGoIsNotTriedForEver(t *testing.T) {
	s := newStack(t, 2)
	s.work(1, 2)
	s.rework(1)
	var kept []wire.Column
	for _, column := range s.Plan.Columns {
		if column.Kind != wire.KindReady && column.Kind != wire.KindBacklog {
			kept = append(kept, column)
		}
	}
	columns, _ := wire.Encode(kept)
	s.SQL(`UPDATE plans SET columns = $2 WHERE id = $1`, s.Plan.ID, string(columns))
	s.Set(`"name": "no queue"`)
	s.fail(s.claim(2, asUpdate), wire.Conflict)
	s.stands("review, blocked behind")
}

func TestAnUpdateTakesNoBranchAsItWasPushed(t *testing.T) {
	s := newStack(t, 2)
	s.work(1, 2)
	s.SQL(`UPDATE tasks SET work = (work::jsonb || '{"as_pushed": true}')::json WHERE id = $1`, s.ref(2).ID)
	s.rework(1)
	checkout := s.claim(2, asUpdate).Context.Checkout
	expect.Equal(t, "its checkout", fmt.Sprint(checkout.AsPushed, checkout.Stack.On[0].Commit), fmt.Sprint(false, s.card(1).Work.Commit))
}

func TestACheckIsShownOnlyForTheCommitThatItRanOn(t *testing.T) {
	s := newStack(t, 2)
	s.work(1, 2)
	s.rework(1)
	s.Complete(s.runner, s.claim(2, asUpdate), same, `"commit": "abcdef0"`)
	expect.Equal(t, "the check", apptest.Try(s.Runs.Reviewed(s.Ctx, s.card(2))).OK(t).Check, nil)
	expect.Equal(t, "the warning", s.card(2).Review.Unverified, true)
}

func TestAnUpdateNeedsNoChecksOnceTheCardHasNone(t *testing.T) {
	s := newStack(t, 2)
	s.work(1, 2)
	s.rework(1)
	s.Edit(s.ref(2).ID, `"check": ""`)
	s.claim(2, asRunner+`, "kind": "update"`)
}

// No forge merges a card that changes nothing, so it is done without a landing. What its commit holds has landed even so.
func TestACardThatChangesNothingPassesOnWhatHasLanded(t *testing.T) {
	s := newStack(t, 3)
	s.work(1)
	s.finish(s.claim(2, asRunner), `"metadata": {"changed_files": []}`)
	s.work(3)
	held := s.card(2).Work.Commit
	s.approve(2, 3)
	s.land(1, `"squashed": true`)
	s.SQL(`UPDATE plans SET policy = (policy::jsonb || '{"joined": "app"}')::json WHERE id = $1`, s.Plan.ID)
	s.Set(`"name": "joined"`)
	s.finish(s.claim(2, asUpdate), same, `"metadata": {"changed_files": []}`)
	s.stands("done, done, review+ behind")
	expect.Equal(t, "what has landed", s.claim(3, asUpdate).Context.Checkout.Stack.Landed, []string{held})
}

func TestAStackGoesOnAfterAnExportAndAnImport(t *testing.T) {
	s := newStack(t, 4)
	s.work(1, 2, 3, 4)
	s.approve(2, 4)
	s.rework(1)
	s.claim(2, asUpdate)
	apptest.Try(s.Tasks.Archive(s.Ctx, s.Admin, s.ref(3))).OK(t)
	var file bytes.Buffer
	apptest.Done(s.Exports.Export(s.Ctx, s.Admin, s.Plan.ID, wire.ExportOptions{Format: "json"}, func(exports.File) io.Writer { return &file })).OK(t)
	imported := func(options wire.ImportOptions) *stack {
		made := apptest.Try(s.Imports.Import(s.Ctx, s.Admin, &imports.Upload{Body: bytes.NewReader(file.Bytes()), Size: int64(file.Len())}, options)).OK(t)
		copied := &stack{World: s.On(made.Plan), runner: s.runner, commits: s.commits, cards: make([]wire.Task, len(s.cards))}
		for _, card := range copied.Cards() {
			copied.cards[card.Number-1] = card
		}
		return copied
	}

	whole := imported(wire.ImportOptions{Name: "whole", KeepCommands: true})
	whole.stands("review, review+ behind, review changing, blocked+ broken")
	apptest.Try(whole.Tasks.Restore(s.Ctx, s.Admin, whole.ref(3))).OK(t)
	for number := 2; number <= 4; number++ {
		whole.finish(whole.claim(number, asUpdate), same)
	}
	whole.stands("review, review+ waits, review waits, review+ waits")

	disarmed := imported(wire.ImportOptions{Name: "disarmed"})
	apptest.Try(disarmed.Tasks.Unblock(s.Ctx, s.Admin, disarmed.ref(4), wire.Reason{})).OK(t)
	disarmed.stands("review, review, review, waiting")
}

func TestAnUndoBringsBackNoApprovalOfAnotherChange(t *testing.T) {
	s := newStack(t, 2, `"review_agent": "critic"`)
	s.work(1, 2)
	s.approve(2)
	s.rework(1)
	update := s.claim(2, asUpdate)
	columns := append(slices.Clone(s.Plan.Columns), wire.Column{Name: "second look", Kind: wire.KindReview})
	encoded, _ := wire.Encode(columns)
	s.Set(`"columns": ` + string(encoded))
	withdrawn := s.Edit(s.ref(2).ID, `"status": "second look"`)
	s.finish(update)
	undo := apptest.Fields[wire.Undo](t, fmt.Sprintf(`"changes": [{"task_id": %q, "version": %d}]`, withdrawn.ID, withdrawn.Version))
	apptest.Try(s.Tasks.Undo(s.Ctx, s.Admin, s.Plan.ID, undo)).Refused(t, "undo_conflict")
}

func TestARetryMayNameWhatAStackHasStopped(t *testing.T) {
	s := newStack(t, 3)
	s.work(1, 2, 3)
	s.Edit(s.ref(1).ID, `"max_retries": 1`)
	s.sendBack(1)
	retry := func(numbers ...int) apptest.Answer[wire.List[wire.Task]] {
		var ids []string
		for _, number := range numbers {
			ids = append(ids, s.ref(number).ID)
		}
		return apptest.Try(s.Tasks.Retry(s.Ctx, s.Admin, s.Plan.ID, wire.BulkRetry{TaskIDs: wire.Set(ids)}))
	}
	for _, order := range [][]int{{1, 2, 3}, {3, 2, 1}} {
		s.fail(s.claim(1, asRunner), wire.Failed)
		retry(2, 3).Refused(t, "stack_broken")
		for i, card := range retry(order...).OK(t).Items {
			expect.Equal(t, "the version in the answer", card.Version, s.card(order[i]).Version)
		}
		s.stands("ready, review changing, review changing")
	}
	retry(2).Refused(t, "not_blocked")

	s.Edit(s.ref(1).ID, `"max_retries": 5, "budget_usd": 1`)
	spent := apptest.Fields[wire.Failure](t, `"usage": {"cost_usd": 2}`)
	apptest.Try(s.Runs.Fail(s.Ctx, s.runner, s.claim(1, asRunner).Run.ID, spent)).OK(t)
	expect.Contains(t, s.card(2).Blocked.Reason, "#1 has reached its budget")
}
