package runs

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// lateOutputTime is how long after its end a run whose handoff is due still takes output and files.
const lateOutputTime = 7 * 24 * time.Hour

// HandOff stores the work of a supervised run that someone else has ended. Its outcome stays, and so does its task's place.
func (s *Service) HandOff(ctx context.Context, by auth.Actor, id string, in wire.Handoff) (wire.Run, error) {
	r, err := s.findHead(ctx, by, id)
	if err != nil {
		return wire.Run{}, err
	}
	if err := r.checkRunner(by); err != nil {
		return wire.Run{}, err
	}
	if in, err = board.CleanHandoff(in); err != nil {
		return wire.Run{}, err
	}
	if !r.Ended { // its runner can learn that the lease has run out before the sweep does
		unkeyed := journal.WithKey(ctx, "", nil) // it is not the request's answer
		if err := journal.WriteAsServer(unkeyed, s.journal, r.PlanID, func(tx *journal.Tx) error { return expire(tx, "id", id) }); err != nil {
			return wire.Run{}, err
		}
	}
	return journal.Write(ctx, s.journal, access(by, r), func(tx *journal.Tx) (wire.Run, error) {
		var r row
		found, err := tx.Find(&r, selectRun+` FOR NO KEY UPDATE`, id)
		switch {
		case err != nil:
			return wire.Run{}, err
		case !found:
			return wire.Run{}, fault.NotFound("run")
		case r.Outcome == nil:
			return wire.Run{}, fault.Conflict("run_open", "the run has not ended; end it with complete, fail or block, which take the handoff")
		case r.HandoffDue:
			return storeHandoff(tx, id, in)
		case r.ReporterID != "" && r.Commit == in.Commit:
			return r.run(), nil
		}
		return wire.Run{}, fault.Conflict("no_handoff_due", "the run takes no handoff: it has had its report, or is not a supervised run of work")
	})
}

func storeHandoff(tx *journal.Tx, id string, in wire.Handoff) (wire.Run, error) {
	var r row
	err := tx.ExecReturning(&r, `
		UPDATE runs
		SET handoff_due = false, reporter_id = $2, summary = coalesce(nullif($3, ''), summary), metadata = coalesce(nullif($4, '')::json, metadata),
		    branch = $5, commit_id = $6, base_commit = $7, pull_request_url = $8, `+store.RaiseUsage(9)+`
		WHERE id = $1
		RETURNING `+runFields,
		store.WithUsage(in.Usage, id, tx.By.CredentialID, in.Summary, string(in.Metadata), in.Branch, in.Commit, in.BaseCommit, in.PullRequestURL)...)
	if err != nil {
		return wire.Run{}, fault.While("storing the run's handoff", err)
	}
	run := r.run()
	event := wire.RunEvent{RunID: id, Agent: r.Agent, Kind: r.Kind, Attempt: r.Attempt, Commit: r.Commit, Unchanged: run.NothingChanged()}
	if err := tx.EmitData(wire.RunHandedOff, r.TaskID, event); err != nil {
		return run, err
	}
	task, err := tasks.Load(tx, r.TaskID)
	if err == nil {
		_, err = tasks.Apply(tx, task, board.HandOff{Work: board.WorkOf(run, task.Check)})
	}
	return run, err
}

// checkMayAddOutput allows those who may write to a run and, while its handoff is due, those who may send that.
func (s *Service) checkMayAddOutput(ctx context.Context, by auth.Actor, id string) error {
	_, err := s.findForOutput(ctx, by, id)
	return err
}

// findForOutput returns a run that the actor may add output to.
func (s *Service) findForOutput(ctx context.Context, by auth.Actor, id string) (head, error) {
	r, err := s.findHead(ctx, by, id)
	if err != nil {
		return r, err
	}
	lapsed := !r.Ended && r.leaseLeft() <= 0
	if (r.HandoffDue || lapsed) && r.checkRunner(by) == nil {
		return r, nil
	}
	return r, r.checkOwner(by)
}

// lockForOutput returns a run that takes the writer's output and files, and keeps it so until the transaction ends.
func lockForOutput(tx *journal.Tx, by auth.Actor, id string) (r head, err error) {
	if err := lockOpen(tx, &r, headFields, id); !fault.Is(err, fault.KindConflict) {
		return r, err
	}
	// A run whose lease has run out is as good as ended.
	due, err := tx.Find(&r, `
		SELECT `+headFields+` FROM runs
		WHERE id = $1 AND (handoff_due OR outcome IS NULL AND supervised AND kind = 'work')
		  AND coalesce(ended_at, now()) > now() - make_interval(secs => $2) FOR NO KEY UPDATE`, id, lateOutputTime.Seconds())
	if err == nil && (!due || r.checkRunner(by) != nil) {
		err = board.RunEnded()
	}
	return r, err
}
