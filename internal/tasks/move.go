package tasks

import (
	"cmp"
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Move puts a task beside a neighbour, or last in a column. Its dependencies never stop it.
func (s *Service) Move(ctx context.Context, by auth.Actor, ref Ref, to wire.Move) (wire.Task, error) {
	return s.MoveIntoLane(ctx, by, ref, to, "", "")
}

// MoveIntoLane is a Move that also changes the field which the lanes are by, if there are any. It is one change, so it
// is refused and undone as a whole.
func (s *Service) MoveIntoLane(ctx context.Context, by auth.Actor, ref Ref, to wire.Move, lanes board.Lanes, key string) (wire.Task, error) {
	planID, err := s.planOf(ctx, by, ref.ID)
	if err != nil {
		return wire.Task{}, err
	}
	move, access := askedMove{ref.ID, to}, asMember(by, planID)
	access.Reads = move
	return journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (wire.Task, error) {
		dest, err := move.destination(tx.Plan.Columns)
		if err != nil {
			return wire.Task{}, err
		}
		task, found, err := dest.load(tx)
		if err != nil {
			return task, err
		}
		if err := cmp.Or(ref.check(task), board.CheckLive(task), dest.check(found)); err != nil {
			return task, err
		}
		return changeTask(tx, task, func(c *change) error {
			c.unawaited, c.seen = !found.Awaited, to.Commit
			if err := c.enterLane(lanes, key); err != nil {
				return err
			}
			if found.AdjacentID == task.ID {
				return nil // it is there already
			}
			return c.moveTo(dest.position(found))
		})
	})
}

func (c *change) enterLane(lanes board.Lanes, key string) error {
	if lanes == "" {
		return nil
	}
	fields, err := lanes.Into(c.task, key)
	if err != nil {
		return err
	}
	return c.update(fields)
}

func (c *change) moveTo(at position) error {
	column, _ := c.tx.Plan.Columns.ByID(at.columnID)
	err := c.applyAt(at, board.Move{To: column, Commit: c.seen})
	c.dragged = c.task.ColumnID == column.ID
	return err
}
