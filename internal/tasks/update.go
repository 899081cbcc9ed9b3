package tasks

import (
	"context"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Update writes the fields that are given. A new status puts the task last in that column.
func (s *Service) Update(ctx context.Context, by auth.Actor, ref Ref, patch wire.TaskPatch) (wire.Task, error) {
	return s.change(ctx, by, ref, func(tx *journal.Tx, task *wire.Task) error {
		clashes, err := Clashes(tx.Plan.Columns, *task, patch)
		if err != nil {
			return err
		}
		if len(clashes) > 0 {
			return fault.Conflict("edit_conflict", "someone else has changed %s since this edit began; read the task again, and decide which value to keep",
				strings.Join(clashes, " and ")).On(clashes[0])
		}
		return update(tx, task, patch.TaskFields)
	})
}

// Clashes names the fields that a patch would write over someone else's change.
func Clashes(columns board.Columns, current wire.Task, patch wire.TaskPatch) ([]string, error) {
	wanted, err := board.Edit(current, patch.TaskFields)
	if err != nil {
		return nil, err
	}
	was, err := board.Edit(current, patch.Was)
	if err != nil {
		return nil, fault.Within("was", err)
	}
	// A column that no longer exists has no id, and so differs from the current one.
	if patch.Status.Given && patch.Was.Status.Given {
		from, _ := statusColumn(columns, patch.Was.Status.Value)
		to, _ := statusColumn(columns, patch.Status.Value)
		was.Status, wanted.Status = from.Name, to.Name
	}
	return board.Clashes(was, current, wanted), nil
}

func update(tx *journal.Tx, task *wire.Task, in wire.TaskFields) (err error) {
	before := *task
	if *task, err = edited(tx, before, in); err != nil {
		return err
	}
	if !slices.Equal(task.Deps, before.Deps) {
		if err := relink(tx, task); err != nil {
			return err
		}
	}
	if task.ParentID != nil && (before.ParentID == nil || *before.ParentID != *task.ParentID) {
		if err := checkParent(tx, *task); err != nil {
			return err
		}
	}
	if !in.Status.Given {
		return nil
	}
	column, err := statusColumn(tx.Plan.Columns, in.Status.Value)
	if err != nil || column.ID == task.ColumnID {
		return err
	}
	end, err := endOf(tx, column.ID)
	if err != nil {
		return err
	}
	return land(tx, task, end)
}

// AddDep makes a task depend on another as well, whatever its other dependencies have become.
func (s *Service) AddDep(ctx context.Context, by auth.Actor, ref Ref, depID string) (wire.Task, error) {
	return s.change(ctx, by, ref, func(tx *journal.Tx, task *wire.Task) error {
		if slices.Contains(task.Deps, depID) {
			return nil
		}
		return update(tx, task, wire.TaskFields{Deps: wire.Set(append(slices.Clone(task.Deps), depID))})
	})
}

// RemoveDep takes one dependency from a task, if it has it.
func (s *Service) RemoveDep(ctx context.Context, by auth.Actor, ref Ref, depID string) (wire.Task, error) {
	return s.change(ctx, by, ref, func(tx *journal.Tx, task *wire.Task) error {
		kept := slices.DeleteFunc(slices.Clone(task.Deps), func(id string) bool { return id == depID })
		return update(tx, task, wire.TaskFields{Deps: wire.Set(kept)})
	})
}
