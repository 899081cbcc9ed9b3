package tasks

import (
	"context"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Update writes the fields that are given. A new status puts the task last in that column.
func (s *Service) Update(ctx context.Context, by auth.Actor, ref Ref, patch wire.TaskPatch) (wire.Task, error) {
	return s.change(ctx, by, ref, func(c *change) error { return c.patch(patch) })
}

// Merge is Update that keeps what others have changed in the same fields since the patch began, unless the two clash.
func (s *Service) Merge(ctx context.Context, by auth.Actor, ref Ref, patch wire.TaskPatch) (wire.Task, error) {
	return s.change(ctx, by, ref, func(c *change) error {
		rebased, err := board.Rebase(c.task, patch)
		if err != nil {
			return err
		}
		return c.patch(rebased)
	})
}

func (c *change) patch(patch wire.TaskPatch) error {
	if err := board.CheckLive(c.task); err != nil {
		return err
	}
	clashes, err := board.Clashes(c.tx.Plan.Columns, c.task, patch)
	if err != nil {
		return err
	}
	if len(clashes) > 0 {
		return fault.Conflict("edit_conflict", "someone else has changed %s since this edit began; read the task again, and decide which value to keep",
			strings.Join(clashes, " and ")).On(clashes[0])
	}
	c.seen = patch.Commit
	return c.update(patch.TaskFields)
}

// AddDep makes a task depend on another as well, whatever its other dependencies have become.
func (s *Service) AddDep(ctx context.Context, by auth.Actor, ref Ref, depID string) (wire.Task, error) {
	return s.change(ctx, by, ref, func(c *change) error {
		if slices.Contains(c.task.Deps, depID) {
			return board.CheckLive(c.task)
		}
		return c.addDeps(depID)
	})
}

// RemoveDep takes one dependency from a task, if it has it.
func (s *Service) RemoveDep(ctx context.Context, by auth.Actor, ref Ref, depID string) (wire.Task, error) {
	return s.change(ctx, by, ref, func(c *change) error {
		return c.update(wire.TaskFields{Deps: wire.Set(without(c.task.Deps, depID))})
	})
}

func without(names []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}

func (c *change) addDeps(ids ...string) error {
	return c.update(wire.TaskFields{Deps: wire.Set(slices.Concat(c.task.Deps, ids))})
}

// update writes some fields, checks the task's new links to others, and moves it if its status is among them.
func (c *change) update(in wire.TaskFields) error {
	old := c.task
	if err := c.apply(board.Update{Fields: in}); err != nil {
		return err
	}
	if !slices.Equal(c.task.Deps, old.Deps) || c.task.Workspace != old.Workspace {
		if err := relink(c.tx, &c.task); err != nil {
			return err
		}
		if err := c.followDeps(); err != nil {
			return err
		}
	}
	if parent := parentOf(c.task.ParentID); parent != nil && !slices.Equal(parent, parentOf(old.ParentID)) {
		if err := checkParent(c.tx, c.task); err != nil {
			return err
		}
	}
	if err := resolveMilestone(c.tx, &c.task, old.MilestoneID, c.did == wire.ActionUndo); err != nil {
		return err
	}
	if !in.Status.Given {
		return nil
	}
	column, err := c.tx.Plan.Columns.ForStatus(in.Status.Value)
	if err != nil {
		return err
	}
	return c.apply(board.Move{To: column, Commit: c.seen})
}
