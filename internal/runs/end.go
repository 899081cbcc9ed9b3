package runs

import (
	"cmp"
	"context"
	"fmt"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

var failures = []wire.Outcome{wire.Failed, wire.SpawnFailed, wire.Crashed, wire.TimedOut, wire.CheckFailed, wire.Conflict, wire.RateLimited, wire.Cancelled}

// Complete ends a run with its work done.
func (s *Service) Complete(ctx context.Context, by auth.Actor, id string, in wire.Completion) (wire.Run, error) {
	return s.report(ctx, by, id, board.Ending{Outcome: wire.Completed}, in.Handoff, nil)
}

// Fail ends a run without its work done.
func (s *Service) Fail(ctx context.Context, by auth.Actor, id string, in wire.Failure) (wire.Run, error) {
	end := board.Ending{Outcome: cmp.Or(in.Outcome, wire.Failed), Error: board.CleanOutput(in.Error)}
	return s.report(ctx, by, id, end, in.Handoff, input.CheckChoice("outcome", end.Outcome, failures))
}

// Block ends a run that needs a person, and blocks its task.
func (s *Service) Block(ctx context.Context, by auth.Actor, id string, in wire.RunBlock) (wire.Run, error) {
	reason, invalid := board.CleanReason(in.Reason)
	return s.report(ctx, by, id, board.Ending{Outcome: wire.Blocked, Error: reason}, in.Handoff, invalid)
}

// report acts on someone's word about a run. invalid, if not nil, is told only to a caller who may report.
func (s *Service) report(ctx context.Context, by auth.Actor, id string, end board.Ending, handoff wire.Handoff, invalid error) (wire.Run, error) {
	r, err := s.findOwn(ctx, by, id)
	if err := cmp.Or(err, invalid); err != nil {
		return wire.Run{}, err
	}
	if handoff, err = board.CleanHandoff(handoff); err != nil {
		return wire.Run{}, err
	}
	run, err := journal.Write(ctx, s.journal, access(by, r), func(tx *journal.Tx) (wire.Run, error) {
		r, err := lockOpen(tx, id)
		if err != nil {
			return wire.Run{}, err
		}
		if err := checkPlanned(tx, r, end); err != nil {
			return wire.Run{}, err
		}
		if r.Supervised && by.RunID == id {
			verdict := wire.Verdict{Outcome: end.Outcome, Summary: handoff.Summary, Metadata: handoff.Metadata, Error: end.Error}
			err = tx.Exec(`UPDATE runs SET verdict = $2 WHERE id = $1`, id, db.JSON[wire.Verdict]{V: verdict})
		} else {
			err = finish(tx, r, end, handoff)
		}
		if err == nil {
			_, err = tx.Find(&r, selectRun, id)
		}
		return r.run(), err
	})
	landed := r.Kind == wire.RunLand && end.Outcome == wire.Completed && by.CredentialID == r.ClaimerID
	if landed && fault.Is(err, fault.KindConflict) {
		return run, cmp.Or(s.recordLateLanding(ctx, by, r, handoff), err)
	}
	return run, err
}

func finish(tx *journal.Tx, r row, end board.Ending, handoff wire.Handoff) error {
	task, err := tasks.Load(tx, r.TaskID)
	if err != nil {
		return err
	}
	if !r.Supervised || tx.By.CredentialID != r.ClaimerID {
		handoff.Check = wire.CheckResult{}
	}
	if check := handoff.Check; check.Command != "" && !check.Passed && end.Outcome == wire.Completed {
		end = board.Ending{Outcome: wire.CheckFailed, Error: "the check did not pass"}
	}
	end.Verified = handoff.Check.Passed && handoff.Check.Command == task.Check
	final := tx.By.CredentialID == r.ClaimerID || handoff.Commit != ""
	return tasks.EndRun(tx, task, end, tasks.Report{Handoff: handoff, Final: final})
}

// Expire ends the runs whose leases have run out, by the database's clock. Any number of servers may call
// it at once: each looks again under the plan's lock.
func (s *Service) Expire(ctx context.Context) error {
	var due []row
	if err := s.db.Select(ctx, &due, `SELECT id, plan_id FROM runs WHERE outcome IS NULL AND lease_expires_at <= now() LIMIT $1`, pager.MaxItems); err != nil {
		return err
	}
	for _, r := range due {
		if err := s.expire(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

// expire ends a run, if its lease has run out.
func (s *Service) expire(ctx context.Context, r row) error {
	ctx = journal.WithKey(ctx, "", nil) // it is no request's answer
	return journal.WriteAsServer(ctx, s.journal, r.PlanID, func(tx *journal.Tx) error {
		var lapsed row
		still, err := tx.Find(&lapsed, selectRun+` AND outcome IS NULL AND lease_expires_at <= clock_timestamp() FOR NO KEY UPDATE SKIP LOCKED`, r.ID)
		if !still {
			return err
		}
		return finish(tx, lapsed, lapse(lapsed), wire.Handoff{})
	})
}

func lapse(r row) board.Ending {
	if r.LeaseExpiresAt.Before(r.CutoffAt) {
		return board.Ending{Outcome: wire.Expired, Error: fmt.Sprintf("no heartbeat came for %d s", r.LeaseS)}
	}
	return board.Ending{Outcome: wire.TimedOut, Error: fmt.Sprintf("it ran past its limit of %d s", r.MaxRuntimeS)}
}
