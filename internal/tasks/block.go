package tasks

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Block keeps agents from a task until someone unblocks or moves it. It ends the task's run.
func (s *Service) Block(ctx context.Context, by auth.Actor, ref Ref, in wire.Reason) (wire.Task, error) {
	return s.change(ctx, by, ref, func(tx *journal.Tx, task *wire.Task) error {
		reason, err := board.CleanReason(in.Reason)
		if err != nil {
			return err
		}
		if task.State == wire.StateDone {
			return fault.Conflict("task_done", "task #%d is done; move it back first", task.Number)
		}
		if err := interrupt(tx, task, "blocked the task: "+say.Cut(reason, board.MaxNoteChars)); err != nil {
			return err
		}
		retry := task.Retry
		retry.At = nil
		return meet(tx, task, board.Fate{Kind: wire.KindBlocked, Blocked: &wire.Block{Reason: reason, By: by.Name}, Landing: task.Landing, Retry: retry})
	})
}

// Unblock returns a task that is blocked, or backing off, to the queue with fresh budgets. Its runs are kept.
func (s *Service) Unblock(ctx context.Context, by auth.Actor, ref Ref, in wire.Reason) (wire.Task, error) {
	return s.change(ctx, by, ref, func(tx *journal.Tx, task *wire.Task) error {
		if err := checkHeld(tx, *task); err != nil {
			return err
		}
		if err := remark(tx, *task, "reason", in.Reason); err != nil {
			return err
		}
		return meet(tx, task, board.Requeue(*task))
	})
}

func checkHeld(tx *journal.Tx, task wire.Task) error {
	if task.Blocked == nil && task.Retry.At == nil {
		return fault.Conflict("not_blocked", "task #%d is not blocked; it is %s", task.Number, task.State)
	}
	if _, ok := tx.Plan.Columns.For(wire.KindReady); !ok {
		return fault.Conflict("no_column", "the plan has no ready or backlog column to return it to; add one")
	}
	return nil
}
