package tasks

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// maxDuplicateChain is how many duplicates of duplicates are followed.
const maxDuplicateChain = 100

// Close archives a task as cancelled, or as a duplicate. Its dependents go on waiting for it, and say why.
func (s *Service) Close(ctx context.Context, by auth.Actor, ref Ref, in wire.Closing) (wire.Task, error) {
	return s.change(ctx, by, ref, func(c *change) error {
		if err := board.CheckClosing(in); err != nil {
			return err
		}
		return c.close(in)
	})
}

func (c *change) close(in wire.Closing) error {
	if in.Of == "" {
		return c.apply(board.Close{As: in.As})
	}
	if in.Of == c.task.ID {
		return fault.Invalid("of", "invalid_value", "is the task itself; name the task that it repeats")
	}
	if had := c.task.DuplicateOf; had != nil && had.ID == in.Of {
		return nil
	}
	named, err := LoadNamed(c.tx, "of", in.Of)
	if err != nil {
		return err
	}
	original, err := OriginalOf(c.tx, named)
	if err != nil {
		return err
	}
	if original.ID == c.task.ID {
		return fault.Conflict("duplicate_loop", "#%d is already a duplicate of #%d; restore it first, or name another task", named.Number, c.task.Number).On("of")
	}
	if original.DuplicateOf != nil {
		return fault.Conflict("duplicate_loop", "#%d is a duplicate over %d deep; name the task that is not one", named.Number, maxDuplicateChain).On("of")
	}
	return c.apply(board.Close{As: in.As, Of: &wire.Original{ID: original.ID, Number: original.Number}})
}

// OriginalOf returns the task that a duplicate stands for, through any duplicates between them. For any other task, that is itself.
func OriginalOf(tx *journal.Tx, task wire.Task) (_ wire.Task, err error) {
	for depth := 0; err == nil && task.DuplicateOf != nil && depth < maxDuplicateChain; depth++ {
		task, err = LoadNamed(tx, "of", task.DuplicateOf.ID)
	}
	return task, err
}

// archiveAsBefore takes a task off the board in the way that it was before an event put it there.
func (c *change) archiveAsBefore(event wire.Event) error {
	was, err := wire.Task{}.With(event.Was)
	switch {
	case err != nil:
		return fault.While("reading how the task was closed", err)
	case was.ClosedAs == "":
		return c.apply(board.Archive{})
	case was.DuplicateOf == nil:
		return c.close(wire.Closing{As: was.ClosedAs})
	}
	return c.close(wire.Closing{As: was.ClosedAs, Of: was.DuplicateOf.ID})
}

// forgetOriginal is for a task that is about to be deleted. Its duplicates stay closed.
func forgetOriginal(tx *journal.Tx, id string) error {
	duplicates, err := store.Select(tx, store.BriefFields, `t.duplicate_of ->> 'id' = $1`, id)
	if err != nil {
		return err
	}
	all := batch{tx: tx}
	for _, task := range duplicates {
		c := begin(tx, task)
		c.task.DuplicateOf = nil
		all.add(c)
	}
	return RefreshDependents(tx, all.awaited...)
}
