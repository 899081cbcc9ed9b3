package tasks

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Approve makes a task that is in review done, or queues it to land. The token that did the work cannot.
func (s *Service) Approve(ctx context.Context, by auth.Actor, ref Ref, in wire.ReviewComment) (wire.Task, error) {
	return s.change(ctx, by, ref, func(tx *journal.Tx, task *wire.Task) error {
		var own bool
		_, err := tx.Find(&own, `SELECT claimer_id = $2 FROM runs WHERE task_id = $1 AND kind = 'work' ORDER BY attempt DESC LIMIT 1`, task.ID, by.CredentialID)
		if err != nil {
			return err
		}
		if task.Planning && task.Doc != nil {
			return fault.Conflict("planning_task", "task #%d is a planning task; approve its plan, the document %s, which starts the work", task.Number, *task.Doc)
		}
		if own && task.State == wire.StateReview {
			return fault.Forbidden("own_work", "this token did the run, so it cannot approve it; have someone else review it")
		}
		fate, err := accept(tx, *task)
		if err != nil {
			return err
		}
		return judge(tx, task, in.Comment, fate)
	})
}

// RequestChanges returns a task that is in review to the queue, with a comment for its next attempt.
func (s *Service) RequestChanges(ctx context.Context, by auth.Actor, ref Ref, in wire.ReviewComment) (wire.Task, error) {
	return s.change(ctx, by, ref, func(tx *journal.Tx, task *wire.Task) error {
		if err := input.CheckFilled("comment", in.Comment); err != nil {
			return err
		}
		return sendBack(tx, task, in.Comment)
	})
}

func sendBack(tx *journal.Tx, task *wire.Task, comment string) error {
	fate := board.Fate{Kind: wire.KindReady}
	if !tx.By.Trusted() {
		// Two agents could otherwise send a task back and forth for ever.
		if fate.Retry.Runs = task.Retry.Runs; fate.Retry.Runs >= tx.Plan.Policy.Attempts {
			return fault.Conflict("attempts_cap", "task #%d has had %d runs, the plan's cap; a person must review it", task.Number, task.Retry.Runs)
		}
	}
	return judge(tx, task, comment, fate)
}

func judge(tx *journal.Tx, task *wire.Task, comment string, fate board.Fate) error {
	if !tx.By.Trusted() && !tx.Plan.Policy.AgentsApprove {
		return fault.Forbidden("forbidden", "only people and admin tokens review in this plan; an admin can set agents_approve")
	}
	if task.State != wire.StateReview {
		return fault.Conflict("not_in_review", "task #%d is not in review; it is %s", task.Number, task.State)
	}
	goal := fate.Kind
	if fate.Landing != nil {
		goal = wire.KindDone
	}
	if _, ok := tx.Plan.Columns.For(goal); !ok {
		return fault.Conflict("no_column", "the plan has no %s column to send it to; add one", goal)
	}
	if err := remark(tx, *task, "comment", comment); err != nil {
		return err
	}
	return meet(tx, task, fate)
}
