package tasks

import (
	"context"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// ReportCollisions records what a runner's trial merges of a task's work have found, on the task and on those that it collides with.
func (s *Service) ReportCollisions(ctx context.Context, by auth.Actor, ref Ref, in wire.Trials) (wire.Task, error) {
	return s.change(ctx, by, ref, func(c *change) error {
		if err := board.CheckTrials(in); err != nil || !board.IsTried(c.task, in.Commit) {
			return err
		}
		if err := c.noteCollisions(in.Tasks); err != nil || in.Base == nil {
			return err
		}
		return c.apply(board.NoteBaseTrial{BaseTrial: *in.Base})
	})
}

func (c *change) noteCollisions(trials []wire.TaskTrial) error {
	ids := make([]string, len(trials))
	for i, trial := range trials {
		ids[i] = trial.ID
	}
	others, err := store.LoadBrief(c.tx, ids)
	if err != nil {
		return err
	}
	note, err := board.NewCollisions(c.task, trials, others)
	if err != nil || !note.Concerns(c.task) {
		return err
	}
	if err := c.apply(note); err != nil {
		return err
	}
	others = slices.DeleteFunc(others, func(other wire.Task) bool { return other.ID == c.task.ID || !note.Concerns(other) })
	_, err = applyToAll(c.tx, others, Ends{}, note)
	return err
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
