package runs_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// A lock holds a World's plan until release is called.
type lock func(w *apptest.World) (release func())

// holdWith runs a function that locks, calls held, and keeps its lock until its context ends.
func holdWith(w *apptest.World, hold func(ctx context.Context, held func()) error) (release func()) {
	ctx, cancel := context.WithCancel(w.Ctx)
	locked := make(chan struct{})
	held := sync.OnceFunc(func() { close(locked) })
	ended := apptest.Meanwhile(func() (bool, error) {
		defer held()
		return true, hold(ctx, held)
	})
	<-locked
	return func() {
		cancel()
		ended().OK(w.T)
	}
}

// lockAsPsql locks from another connection, as hard as a row can be locked.
func lockAsPsql(w *apptest.World, planIDs ...string) (release func()) {
	database := apptest.Try(db.Open(w.Ctx, w.DatabaseURL)).OK(w.T)
	w.T.Cleanup(func() { _ = database.Close() })
	return holdWith(w, func(ctx context.Context, held func()) error {
		return database.Write(w.Ctx, func(q db.Querier) error {
			err := q.Exec(w.Ctx, `SELECT FROM plans WHERE id = ANY ($1) FOR UPDATE`, planIDs)
			for held(); err == nil && ctx.Err() == nil; {
				err = q.Exec(w.Ctx, `SELECT pg_sleep(0.05)`)
			}
			return err
		})
	})
}

func lockAsDryRun(w *apptest.World) (release func()) {
	return holdWith(w, func(ctx context.Context, held func()) error { return w.Runs.Rehearse(ctx, w.Plan.ID, held) })
}

var locks = map[string]lock{
	"by psql":      func(w *apptest.World) func() { return lockAsPsql(w, w.Plan.ID) },
	"by a dry run": lockAsDryRun,
}

func awaitNotes(w *apptest.World) {
	expect.Eventually(w.T, "the notes are logged", func() bool { return w.Count(`SELECT count(*) FROM pending_notes`) == 0 })
}

func openRuns(w *apptest.World) int {
	return w.Count(`SELECT count(*) FROM runs WHERE outcome IS NULL`)
}

func TestLockedPlansHoldUpNoUpkeepInAnother(t *testing.T) {
	const lockedPlans = 20 // more than the pool has connections
	free := apptest.New(t)
	busy := free.WithPlan(wire.NewPlan{Name: "busy"})
	worlds := []*apptest.World{busy, free}
	var locked []string
	for range lockedPlans {
		w := free.WithPlan(wire.NewPlan{Name: "locked"})
		worlds, locked = append(worlds, w), append(locked, w.Plan.ID)
	}
	for _, w := range worlds {
		start(w, w.Admin)
		apptest.Try(w.Team.Send(w.Ctx, w.Admin, w.Plan.ID, wire.NewMessage{Type: wire.ResourceRequest, Resource: "saw"})).OK(t)
	}
	unlock, endDryRun := lockAsPsql(free, locked...), lockAsDryRun(busy)
	live := func() int { return free.Count(`SELECT count(*) FROM negotiations WHERE live`) }

	// The free plan comes due last, when the others have had their chance to stop the jobs.
	for _, which := range []string{`plan_id <> $1`, `plan_id = $1`} {
		free.SQL(`UPDATE runs SET lease_expires_at = now() WHERE `+which, free.Plan.ID)
		free.SQL(`UPDATE negotiations SET deadline = now() WHERE `+which, free.Plan.ID)
	}
	expect.Eventually(t, "the free plan is tended", func() bool { return openRuns(free) == lockedPlans+1 && live() == lockedPlans+1 })
	expect.Equal(t, "connections that wait for a lock",
		free.Count(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event IN ('transactionid', 'tuple')`), 0)

	unlock()
	endDryRun()
	expect.Eventually(t, "the others are tended", func() bool { return openRuns(free)+live() == 0 })
}

func TestAHeartbeatDoesNotWaitForItsPlan(t *testing.T) {
	for name, lock := range locks {
		t.Run(name, func(t *testing.T) {
			w := apptest.New(t)
			ops := w.Agent("ops")
			run := start(w, ops).Run
			release := lock(w)
			for i := range 3 {
				beat := wire.Heartbeat{Note: fmt.Sprint("step ", i), Usage: wire.Usage{InputTokens: int64(i)}}
				renewed := apptest.Try(w.Runs.Heartbeat(w.Ctx, ops, run.ID, beat)).OK(t)
				expect.Equal(t, "the lease is renewed", renewed.LeaseExpiresAt.After(run.LeaseExpiresAt), true)
				expect.Equal(t, "the note", renewed.Note, beat.Note)
				run = renewed
			}
			apptest.Done(w.Runs.AppendLog(w.Ctx, ops, run.ID, wire.LogChunk{Text: "working"})).OK(t)
			w.Happened("")

			release()
			awaitNotes(w)
			for i, event := range w.Events() {
				expect.Contains(t, event.Actor+string(event.Data), "ops{", fmt.Sprint("step ", i))
			}
			w.Happened("run.noted a, run.noted a, run.noted a")
		})
	}
}

func TestANoteIsLoggedBeforeItsRunEnds(t *testing.T) {
	w := apptest.New(t)
	claimed := start(w, w.Admin)
	apptest.Try(w.Runs.Heartbeat(w.Ctx, w.Admin, claimed.Run.ID, wire.Heartbeat{Note: "nearly"})).OK(t)
	w.Complete(w.Admin, claimed)
	w.Happened("run.noted a, run.ended a, task.moved a")
}

func TestAReportThatWaitsForItsPlanKeepsItsLease(t *testing.T) {
	w := apptest.New(t)
	claimed := start(w, w.Admin)
	release := lockAsDryRun(w)
	w.SQL(`UPDATE runs SET lease_expires_at = now() + interval '6 seconds'`)
	completed := apptest.Meanwhile(func() (wire.Run, error) { return w.Runs.Complete(w.Ctx, w.Admin, claimed.Run.ID, wire.Completion{}) })
	expect.Eventually(t, "the lease is renewed", func() bool {
		return w.Count(`SELECT count(*) FROM runs WHERE lease_expires_at > now() + interval '1 minute'`) == 1
	})
	release()
	expect.Equal(t, "the outcome", *completed().OK(t).Outcome, wire.Completed)
}
