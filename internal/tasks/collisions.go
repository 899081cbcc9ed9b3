package tasks

import (
	"context"
	"fmt"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// ReportCollisions records what a runner's trial merges of a task's work have found, on the task and on those that it collides with.
func (s *Service) ReportCollisions(ctx context.Context, by auth.Actor, ref Ref, in wire.Trials) (wire.Task, error) {
	return s.change(ctx, by, ref, func(c *change) (err error) {
		if err := board.CheckTrials(in); err != nil {
			return err
		}
		for i, trial := range in.Tasks {
			if _, err := LoadNamed(c.tx, fmt.Sprintf("tasks[%d].id", i), trial.ID); err != nil {
				return err
			}
		}
		if !board.IsTried(c.task, in.Commit) {
			return nil
		}
		for _, trial := range in.Tasks {
			if err := c.noteCollision(trial); err != nil {
				return err
			}
		}
		if in.Base != nil {
			return c.apply(board.NoteBaseTrial{BaseTrial: *in.Base})
		}
		return nil
	})
}

func (c *change) noteCollision(trial wire.TaskTrial) error {
	other, err := Load(c.tx, trial.ID)
	if err != nil || !board.IsTried(other, trial.Commit) {
		return err
	}
	if _, err := Apply(c.tx, other, board.NoteCollision{With: c.task, Conflicts: trial.Conflicts}); err != nil {
		return err
	}
	return c.apply(board.NoteCollision{With: other, Conflicts: trial.Conflicts})
}

// endCollisions returns a task with no collisions, and takes it out of the others' too. That waits for the end of the write,
// which may be holding those tasks in order to change them as well.
func endCollisions(tx *journal.Tx, task wire.Task) wire.Task {
	if len(task.CollidesWith) > 0 {
		tx.AtEnd(func() error { return forgetCollisionsWith(tx, task) })
	}
	return task.WithCollisions(nil)
}

func forgetCollisionsWith(tx *journal.Tx, gone wire.Task) error {
	others, err := store.LoadBrief(tx, gone.CollidesWith)
	all := batch{tx: tx}
	for _, other := range others {
		all.add(&change{tx: tx, before: other, task: board.WithoutCollision(other, gone.ID), did: wire.ActionNoteCollisions})
	}
	return err
}

// FollowBaseBranch is for a plan that has taken another base branch.
func FollowBaseBranch(tx *journal.Tx) error {
	tried, err := store.Select(tx, store.BriefFields, `t.plan_id = $1 AND t.state <> 'done' AND t.work ->> 'base_tried' IS NOT NULL`, tx.Plan.ID)
	if err == nil {
		_, err = applyToAll(tx, tried, Ends{}, board.ForgetBaseTrial{})
	}
	return err
}
