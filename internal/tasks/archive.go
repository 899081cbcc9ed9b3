package tasks

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Archive takes a task off the board. Unless it was done, its dependents go on waiting for it.
func (s *Service) Archive(ctx context.Context, by auth.Actor, ref Ref) (wire.Task, error) {
	return s.apply(ctx, by, ref, board.Archive{})
}

// Restore puts an archived task back where it was. One that was closed no longer is.
func (s *Service) Restore(ctx context.Context, by auth.Actor, ref Ref) (wire.Task, error) {
	return write(ctx, s, by, ref, func(tx *journal.Tx, task wire.Task) (wire.Task, error) {
		if task.ClosedWhenDone {
			return changeBack(tx, task, (*change).restore)
		}
		return changeTask(tx, task, (*change).restore)
	})
}

func (c *change) restore() error {
	if !c.task.Archived {
		return nil
	}
	if err := forgetDeparture(c.tx, c.task.ID); err != nil {
		return err
	}
	column, err := homeOf(c.tx, c.task)
	if err != nil {
		return err
	}
	at, err := oldPosition(c.tx, c.task.ID, column.ID, c.task.Rank)
	if err != nil {
		return err
	}
	return c.applyAt(at, board.Restore{To: column})
}
