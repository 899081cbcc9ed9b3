package runs

import (
	"context"
	"fmt"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// leaseHolds is SQL about a run that is found by its id. It does not name the outcome, or Postgres could go through
	// the index of all open runs instead.
	leaseHolds = `ended_at IS NULL AND lease_expires_at > clock_timestamp()`
	// leaseLapsed is SQL to find runs through that index.
	leaseLapsed = `outcome IS NULL AND lease_expires_at <= clock_timestamp()`
	// renewedLease is SQL for the end of a lease that is renewed now.
	renewedLease = `least(cutoff_at, clock_timestamp() + make_interval(secs => lease_s))`

	maxExpiredAtOnce = 250
)

// PlansToTend lists the plans that have a lease that has run out, or a note that is not in the log yet.
func (s *Service) PlansToTend(ctx context.Context) (planIDs []string, err error) {
	err = s.db.Select(ctx, &planIDs, `SELECT plan_id FROM runs WHERE `+leaseLapsed+` UNION SELECT plan_id FROM pending_notes`)
	return planIDs, fault.While("looking for runs to tend", err)
}

// Tend logs a plan's new notes, and ends its runs whose leases have run out, unless the plan is locked. Any number of
// servers may call it at once: each looks again under the plan's lock.
func (s *Service) Tend(ctx context.Context, planID string) error {
	return journal.TryAsServer(ctx, s.journal, planID, func(tx *journal.Tx) error {
		if err := logNotes(tx, "plan_id", planID); err != nil {
			return err
		}
		return expire(tx, "plan_id", planID)
	})
}

// expire ends the runs that have a value in a column, if their leases have run out. One that is locked is being renewed.
func expire(tx *journal.Tx, column, value string) error {
	var lapsed []lapsedRow
	err := tx.Select(&lapsed, `
		SELECT `+headFields+`, max_runtime_s, lease_expires_at >= cutoff_at AS cut_off
		FROM runs WHERE `+column+` = $1 AND `+leaseLapsed+`
		ORDER BY lease_expires_at LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED`, value, maxExpiredAtOnce)
	if err != nil {
		return fault.While("reading the runs whose leases have run out", err)
	}
	for _, r := range lapsed {
		task, err := tasks.Load(tx, r.TaskID)
		if err != nil {
			return err
		}
		if err := finish(tx, r.head, task, r.ending(), wire.Completion{}); err != nil {
			return err
		}
	}
	return nil
}

type lapsedRow struct {
	head
	MaxRuntimeS int  `db:"max_runtime_s"`
	CutOff      bool `db:"cut_off"`
}

func (r lapsedRow) ending() board.Ending {
	if r.CutOff {
		return board.Ending{Outcome: wire.TimedOut, Error: fmt.Sprintf("it ran past its limit of %d s", r.MaxRuntimeS)}
	}
	return board.Ending{Outcome: wire.Expired, Error: fmt.Sprintf("no heartbeat came for %d s", r.LeaseS)}
}

// writeKeepingLease is journal.Write for an agent's word on its own run. An agent sends no heartbeat while it waits for
// the answer, so the server renews the lease for as long as the write waits for the plan.
func (s *Service) writeKeepingLease(ctx context.Context, by auth.Actor, r head, change func(*journal.Tx) (wire.Run, error)) (wire.Run, error) {
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	firstRenewal := time.AfterFunc(r.leaseLeft()/2, func() { s.keepLease(waiting, r) })
	defer firstRenewal.Stop()
	return journal.Write(ctx, s.journal, access(by, r), change)
}

// keepLease renews a lease until ctx ends. It brings back none that has run out.
func (s *Service) keepLease(ctx context.Context, r head) {
	for ctx.Err() == nil {
		// After a failure, the next renewal is still in time. The statement is brief, and not worth cancelling.
		_ = s.db.Exec(context.WithoutCancel(ctx), `
			UPDATE runs SET lease_expires_at = `+renewedLease+`
			WHERE id = (SELECT id FROM runs WHERE id = $1 AND `+leaseHolds+` FOR NO KEY UPDATE SKIP LOCKED)`, r.ID)
		select {
		case <-ctx.Done():
		case <-time.After(time.Duration(r.LeaseS) * time.Second / 3):
		}
	}
}
