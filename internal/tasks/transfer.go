package tasks

import (
	"context"
	"errors"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// A transfer is three writes, since no write locks two plans. The task departs: it is archived, so that nobody can
// edit it or send it elsewhere, and its copy's id is chosen. The copy arrives. Then the task gets a link to it. Each
// can be repeated, and a task that departs but does not arrive is restored.

// strandedAfter is how long a task may take to arrive, well past any wait for a plan's lock.
const strandedAfter = time.Minute

// departure is the stored answer of a transfer.
type departure struct {
	CopyID string `json:"id"`
}

// Transfer moves a task to another plan, and returns it as it is there.
func (s *Service) Transfer(ctx context.Context, by auth.Actor, id string, to wire.Transfer) (wire.Task, error) {
	there, err := s.checkCopy(ctx, by, id, to)
	if err != nil {
		return wire.Task{}, err
	}
	left, err := write(ctx, s, by, Ref{ID: id}, func(tx *journal.Tx, task wire.Task) (departure, error) {
		return depart(tx, task, there, by.On(there.ID).Trusted())
	})
	if err != nil {
		return wire.Task{}, err
	}
	// The rest goes on if the caller leaves, and is safe to repeat without the idempotency key.
	ctx = journal.WithKey(context.WithoutCancel(ctx), "", nil)
	copied, err := journal.Write(ctx, s.journal, asMember(by, there.ID), func(tx *journal.Tx) (wire.Task, error) {
		return arrive(tx, id, left.CopyID)
	})
	if fault.Is(err, fault.KindUnavailable) { // it may have arrived; a repeat, or RestoreStranded, will find out
		return wire.Task{}, err
	}
	if err != nil {
		return wire.Task{}, errors.Join(err, s.callOff(ctx, id))
	}
	_, err = write(ctx, s, by, Ref{ID: id}, func(tx *journal.Tx, task wire.Task) (struct{}, error) {
		return struct{}{}, linkToCopy(tx, task, copied.ID)
	})
	return copied, err
}

func depart(tx *journal.Tx, task wire.Task, there journal.Plan, trustedThere bool) (departure, error) {
	switch {
	case there.ID == task.PlanID:
		return departure{}, fault.Invalid("plan_id", "invalid_value", "is the plan that the task is in; choose another")
	case there.Archived:
		return departure{}, fault.Conflict("plan_archived", "the other plan is archived; restore it first").On("plan_id")
	}
	// A finished transfer counts until its source is restored.
	var left departure
	repeated, err := tx.Find(&left.CopyID, `SELECT task_id FROM transfers WHERE source_id = $1 AND plan_id = $2 AND (NOT finished OR $3)`,
		task.ID, there.ID, task.Archived)
	if err != nil || repeated && task.Archived {
		return left, fault.While("looking for an earlier transfer", err)
	}
	if _, err := Apply(tx, task, board.Transfer{TrustedThere: trustedThere}); err != nil {
		return left, err
	}
	if !repeated {
		left.CopyID = ident.New()
	}
	err = tx.Exec(`
		WITH earlier AS (DELETE FROM transfers WHERE source_id = $3 AND plan_id <> $1)
		INSERT INTO transfers (plan_id, task_id, source_id, finished) VALUES ($1, $2, $3, false)
		ON CONFLICT (source_id, plan_id) DO UPDATE SET task_id = $2, finished = false`, there.ID, left.CopyID, task.ID)
	return left, fault.While("recording the transfer", err)
}

func arrive(tx *journal.Tx, sourceID, copyID string) (wire.Task, error) {
	var open bool
	_, err := tx.Find(&open, `SELECT NOT finished FROM transfers WHERE source_id = $1 AND task_id = $2`, sourceID, copyID)
	if err != nil {
		return wire.Task{}, fault.While("reading the transfer", err)
	}
	copied, err := Load(tx, copyID)
	switch {
	case err != nil || copied.ID != "" && !open:
		return copied, err
	case !open:
		return copied, fault.Conflict("transfer_ended", "this move was called off, or its card was deleted; look for the task in its own plan, and move it again")
	}
	source, err := loadOriginal(tx, sourceID)
	if err != nil {
		return copied, err
	}
	if copied.ID != "" {
		return catchUp(tx, copied, source.Task)
	}
	if copied, err = addCopy(tx, arriving(tx, source, copyID), source.Task); err != nil {
		return copied, err
	}
	return copied, remark(tx, copied, board.Comment{Text: "Moved here from [a card in another plan](./" + sourceID + "), which keeps its comments and history."})
}

// arriving returns the start of a task's copy, which stands as the task did even if this plan has no column to say so.
func arriving(tx *journal.Tx, source original, copyID string) pattern {
	start := blankPattern(tx)
	start.column = tx.Plan.Columns.Matching(source.column)
	task := &start.task
	task.ID, task.Blocked, task.Review, task.Retry = copyID, source.Blocked, source.Review, board.KeptForNobody(source.Retry)
	if source.State == wire.StateReview { // an agent's review stays behind, with the work
		task.Review = &wire.Review{Unverified: source.Review != nil && source.Review.Unverified}
	}
	if source.Blocked != nil && source.Blocked.Reason == "" && start.column.Kind != wire.KindBlocked {
		task.Blocked = &wire.Block{By: source.Blocked.By, Reason: "It was blocked in the plan that it came from."}
	}
	return start
}

// catchUp is for a transfer that was cut short after its copy was made. If the source has been on its board since, the
// copy takes what was written there.
func catchUp(tx *journal.Tx, copied, source wire.Task) (wire.Task, error) {
	if copied.Archived || !source.UpdatedAt.After(copied.CreatedAt) {
		return copied, nil
	}
	if err := copyAttachments(tx, source.ID, copied.ID); err != nil {
		return copied, err
	}
	return changeTask(tx, copied, func(c *change) error { return c.update(copiedFields(tx, source)) })
}

func linkToCopy(tx *journal.Tx, source wire.Task, copyID string) error {
	var first bool
	err := tx.ExecReturning(&first, `UPDATE transfers SET finished = true WHERE source_id = $1 AND task_id = $2 AND NOT finished RETURNING true`, source.ID, copyID)
	if err != nil || !first {
		return fault.While("finishing the transfer", err)
	}
	return remark(tx, source, board.Comment{Text: "Moved to [a card in another plan](./" + copyID + ")."})
}

// notArrived is SQL for a row x of transfers whose copy is yet to be made.
const notArrived = `NOT x.finished AND NOT EXISTS (SELECT FROM tasks WHERE id = x.task_id)`

// forgetDeparture keeps a task that is being restored from arriving anywhere.
func forgetDeparture(tx *journal.Tx, id string) error {
	return fault.While("calling off a transfer", tx.Exec(`DELETE FROM transfers x WHERE source_id = $1 AND `+notArrived, id))
}

// callOff restores a task that has departed and not arrived.
func (s *Service) callOff(ctx context.Context, id string) error {
	planID, err := s.planOf(ctx, auth.Server, id)
	if err != nil {
		return err
	}
	return journal.WriteAsServer(ctx, s.journal, planID, func(tx *journal.Tx) error { return bringBack(tx, id) })
}

func bringBack(tx *journal.Tx, id string) error {
	var away bool
	if _, err := tx.Find(&away, `SELECT true FROM transfers x WHERE source_id = $1 AND `+notArrived, id); !away {
		return fault.While("reading the transfer", err)
	}
	task, err := Load(tx, id)
	if err != nil {
		return err
	}
	if !task.Archived { // an import has brought it back
		return forgetDeparture(tx, id)
	}
	_, err = changeTask(tx, task, (*change).restore)
	return err
}

// fromStranded is SQL for the tasks t that departed over $1 seconds ago, and have not arrived.
const fromStranded = `
	FROM transfers x JOIN tasks t ON t.id = x.source_id
	WHERE ` + notArrived + ` AND t.updated_at < now() - make_interval(secs => $1)`

// PlansWithStranded lists the plans that have a task whose transfer was cut short before it arrived, and was not repeated.
func (s *Service) PlansWithStranded(ctx context.Context) (planIDs []string, err error) {
	err = s.db.Select(ctx, &planIDs, `SELECT DISTINCT t.plan_id `+fromStranded, strandedAfter.Seconds())
	return planIDs, fault.While("looking for transfers that were cut short", err)
}

// RestoreStranded restores those tasks of a plan, unless the plan is locked.
func (s *Service) RestoreStranded(ctx context.Context, planID string) error {
	return journal.TryAsServer(ctx, s.journal, planID, func(tx *journal.Tx) error {
		var ids []string
		if err := tx.Select(&ids, `SELECT t.id `+fromStranded+` AND t.plan_id = $2`, strandedAfter.Seconds(), planID); err != nil {
			return fault.While("listing the transfers that were cut short", err)
		}
		for _, id := range ids {
			if err := bringBack(tx, id); err != nil {
				return err
			}
		}
		return nil
	})
}
