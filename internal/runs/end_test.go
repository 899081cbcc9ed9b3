package runs_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// start claims a new card "a" for an agent, and marks the log.
func start(w *apptest.World, by auth.Actor, fields ...string) *wire.Claimed {
	w.Card("a", fields...)
	claimed := w.Claim(by)
	w.Mark()
	return claimed
}

func outcomes(w *apptest.World, taskID string) string {
	runs := apptest.All(w.T, 1, func(p wire.Paging) (wire.List[wire.Run], error) { return w.Runs.List(w.Ctx, w.Admin, taskID, p) })
	return apptest.Join(runs, func(run wire.Run) string {
		if run.Outcome == nil {
			return "open"
		}
		return string(*run.Outcome)
	})
}

func TestEndingARun(t *testing.T) {
	w := apptest.New(t)
	ops, other := w.Agent("ops"), w.Agent("other")
	const ended = "run.ended a, task.moved a"
	w.Run([]apptest.Scenario{
		{Name: "completing", Answer: "done: a", Events: ended, Do: func(w *apptest.World) (any, error) {
			_, err := w.Runs.Complete(w.Ctx, ops, start(w, ops).Run.ID, wire.Completion{})
			return w.Picture(), err
		}},
		{Name: "completing with the run's own token", Answer: "done: a", Events: ended, Do: func(w *apptest.World) (any, error) {
			claimed := start(w, ops)
			_, err := w.Runs.Complete(w.Ctx, w.Bearer(claimed.Token), claimed.Run.ID, wire.Completion{})
			return w.Picture(), err
		}},
		{Name: "failing", Answer: "todo: a", Events: ended, Do: func(w *apptest.World) (any, error) {
			_, err := w.Runs.Fail(w.Ctx, ops, start(w, ops).Run.ID, wire.Failure{Error: "no"})
			return w.Picture(), err
		}},
		{Name: "blocking", Answer: "blocked: a", Events: ended, Do: func(w *apptest.World) (any, error) {
			_, err := w.Runs.Block(w.Ctx, ops, start(w, ops).Run.ID, wire.RunBlock{Reason: "Which port?"})
			return w.Picture(), err
		}},
		{Name: "blocking with no reason", Refused: "required", Field: "reason", Do: func(w *apptest.World) (any, error) {
			return w.Runs.Block(w.Ctx, ops, start(w, ops).Run.ID, wire.RunBlock{})
		}},
		{Name: "failing with an outcome that is no failure", Refused: "invalid_value", Field: "outcome", Do: func(w *apptest.World) (any, error) {
			return w.Runs.Fail(w.Ctx, ops, start(w, ops).Run.ID, wire.Failure{Outcome: wire.Completed})
		}},
		{Name: "another agent's run", Refused: "forbidden", Do: func(w *apptest.World) (any, error) {
			return w.Runs.Complete(w.Ctx, other, start(w, ops).Run.ID, wire.Completion{})
		}},
		{Name: "a second time", Refused: "run_ended", Events: ended, Do: func(w *apptest.World) (any, error) {
			claimed := start(w, ops)
			w.Complete(ops, claimed)
			return w.Runs.Fail(w.Ctx, ops, claimed.Run.ID, wire.Failure{})
		}},
		{Name: "many times at once", Answer: "map[ok:1 run_ended:5]", Events: ended, Do: func(w *apptest.World) (any, error) {
			id := start(w, ops).Run.ID
			return apptest.AtOnce(6, func(int) error { return apptest.Try(w.Runs.Complete(w.Ctx, ops, id, wire.Completion{})).Err }), nil
		}},
	})
}

func TestALeaseThatRanOutEndsItsRunOnce(t *testing.T) {
	w := apptest.New(t)
	ops := w.Agent("ops")
	claimed := start(w, ops)
	w.SQL(`UPDATE runs SET lease_expires_at = now() - interval '1 second'`)

	servers := []*apptest.World{w, w.Beside()}
	expect.Equal(t, "results", apptest.AtOnce(4, func(i int) error { return servers[i%2].Runs.Tend(w.Ctx, w.Plan.ID) }), map[string]int{"ok": 4})
	expect.Eventually(t, "the run has expired", func() bool { return outcomes(w, claimed.Task.ID) == "expired" })
	w.Happened("run.ended a, task.moved a")
	expect.Equal(t, "failures", w.Task(claimed.Task.ID).Retry.Failures, 1)
	apptest.Try(w.Runs.Heartbeat(w.Ctx, ops, claimed.Run.ID, wire.Heartbeat{})).Refused(t, "run_ended")
}

func TestNoLeaseKeepsARunPastItsTimeLimit(t *testing.T) {
	w := apptest.New(t)
	card := w.Card("a", `"max_runtime_s": 1`)
	w.Claim(w.Agent("ops"), `"lease_s": 3600`)
	expect.Eventually(t, "the run has timed out", func() bool { return outcomes(w, card.ID) == "timed_out" })
}

func TestAHeartbeatBringsNewCommentsAndShowsItsNote(t *testing.T) {
	w := apptest.New(t)
	ops, card := w.Agent("ops"), w.Card("a")
	w.Comment(w.Admin, card.ID, "before")
	claimed := w.Claim(ops, `"supervised": true`)
	w.Comment(w.Admin, card.ID, "during")
	w.Mark()

	// The runner and its worker each get the comment once.
	for _, by := range []auth.Actor{ops, w.Bearer(claimed.Token)} {
		for _, want := range []string{"during", ""} {
			run := apptest.Try(w.Runs.Heartbeat(w.Ctx, by, claimed.Run.ID, wire.Heartbeat{Note: "half\nway"})).OK(t)
			expect.Equal(t, "comments", apptest.Join(run.Comments, func(c wire.Comment) string { return c.Body }), want)
			expect.Equal(t, "the note", run.Note, "half way")
			expect.Equal(t, "the lease is renewed", run.LeaseExpiresAt.After(claimed.Run.LeaseExpiresAt), true)
		}
	}
	awaitNotes(w)
	w.Happened("run.noted a")
}

func TestACostThatIsNotReportedIsUnknown(t *testing.T) {
	w := apptest.New(t)
	ops := w.Agent("ops")
	w.Complete(ops, start(w, ops), `"usage": {"input_tokens": 7, "output_tokens": 3, "cost_usd": 0.5}`)
	w.Complete(ops, start(w, ops), `"usage": {"input_tokens": 1}`)
	expect.Equal(t, "spent", apptest.Try(w.Runs.Spent(w.Ctx, ops, w.Plan.ID)).OK(t), wire.Spent{Tokens: 11, CostUSD: 0.5, Unpriced: 1})
}
