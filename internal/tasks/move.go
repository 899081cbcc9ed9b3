package tasks

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Move puts a task beside a neighbour, or last in a column. Its dependencies never stop it.
func (s *Service) Move(ctx context.Context, by auth.Actor, ref Ref, to wire.Move) (wire.Task, error) {
	return s.change(ctx, by, ref, func(c *change) error { return c.move(to) })
}

// MoveIntoLane is a Move that also changes the field which the lanes are by. It is one change, so it is refused
// and undone as a whole.
func (s *Service) MoveIntoLane(ctx context.Context, by auth.Actor, ref Ref, to wire.Move, lanes board.Lanes, key string) (wire.Task, error) {
	return s.change(ctx, by, ref, func(c *change) error {
		fields, err := lanes.Into(c.task, key)
		if err != nil {
			return err
		}
		if err := c.update(fields); err != nil {
			return err
		}
		return c.move(to)
	})
}

func (c *change) move(to wire.Move) error {
	dest, err := destinationOf(c.tx.Plan.Columns, c.task.ID, to)
	if err != nil {
		return err
	}
	if err := board.CheckLive(c.task); err != nil {
		return err
	}
	found, err := loadNeighbours(c.tx, dest)
	if err != nil {
		return err
	}
	if err := dest.check(found); err != nil {
		return err
	}
	if found.AdjacentID == c.task.ID {
		return nil // it is there already
	}
	return c.moveTo(dest.position(found))
}

func (c *change) moveTo(at position) error {
	column, _ := c.tx.Plan.Columns.ByID(at.columnID)
	err := c.applyAt(at, board.Move{To: column})
	c.dragged = c.task.ColumnID == column.ID
	return err
}

// side says where a task goes. The first two are also the fields that name its neighbour.
type side string

const (
	sideAfter  side = "after"
	sideBefore side = "before"
	sideLast   side = "last"
)

// destination is a move that has been checked against the plan's columns.
type destination struct {
	side        side
	neighbourID string
	column      wire.Column // the zero column if the neighbour decides
}

func destinationOf(columns board.Columns, taskID string, to wire.Move) (dest destination, err error) {
	field, neighbourID, err := board.Neighbour(to.After, to.Before)
	dest = destination{side: side(field), neighbourID: neighbourID}
	switch {
	case err != nil:
		return dest, err
	case neighbourID == "" && to.Status == "":
		return dest, fault.Invalid("status", "required", "is required without after or before; use one of: %s", columns.Names())
	case neighbourID == "":
		dest.side = sideLast
	case neighbourID == taskID:
		return dest, fault.Invalid(field, "invalid_value", "is the task that is moving; name another")
	case !ident.Valid(neighbourID):
		return dest, board.UnknownTask(field, neighbourID)
	}
	if to.Status != "" {
		dest.column, err = columns.Find("status", to.Status)
	}
	return dest, err
}

// neighbours are the task that a move names, and the one adjacent to where it is going: on the first one's far side, or
// last in the column.
type neighbours struct {
	PlanID       string `db:"plan_id"` // empty if there is no such task
	Number       int    `db:"number"`
	ColumnID     string `db:"column_id"`
	Rank         string `db:"rank"`
	Archived     bool   `db:"archived"`
	AdjacentID   string `db:"adjacent_id"`
	AdjacentRank string `db:"adjacent_rank"`
}

const selectNeighbour = `
	SELECT n.plan_id, n.number, n.column_id, n.rank, n.archived, coalesce(a.id, '') AS adjacent_id, coalesce(a.rank, '') AS adjacent_rank
	FROM tasks n LEFT JOIN LATERAL (SELECT id, rank FROM tasks WHERE column_id = n.column_id AND NOT archived AND `

var selectNeighbours = map[side]string{
	sideAfter:  selectNeighbour + `rank > n.rank ORDER BY rank LIMIT 1) a ON true WHERE n.id = $1`,
	sideBefore: selectNeighbour + `rank < n.rank ORDER BY rank DESC LIMIT 1) a ON true WHERE n.id = $1`,
	sideLast:   `SELECT id AS adjacent_id, rank AS adjacent_rank FROM tasks WHERE column_id = $1 AND NOT archived ORDER BY rank DESC LIMIT 1`,
}

func loadNeighbours(tx *journal.Tx, dest destination) (found neighbours, err error) {
	if dest.side == sideLast {
		_, err = tx.Find(&found, selectNeighbours[sideLast], dest.column.ID)
		return found, fault.While("reading the column's last task", err)
	}
	if _, err := tx.Find(&found, selectNeighbours[dest.side], dest.neighbourID); err != nil {
		return found, fault.While("reading the task's new neighbours", err)
	}
	if found.PlanID != tx.Plan.ID {
		return found, board.UnknownTask(string(dest.side), dest.neighbourID)
	}
	return found, nil
}

func (d destination) check(found neighbours) error {
	switch {
	case d.side == sideLast:
		return nil
	case found.Archived:
		return fault.Conflict("neighbour_moved", "#%d is archived; choose another neighbour", found.Number).On(string(d.side))
	case d.column.ID != "" && d.column.ID != found.ColumnID:
		return fault.Conflict("neighbour_moved", "#%d is not in %s; choose a neighbour that is", found.Number, d.column.Name).On(string(d.side))
	}
	return nil
}

func (d destination) position(found neighbours) position {
	switch d.side {
	case sideAfter:
		return position{columnID: found.ColumnID, low: found.Rank, high: found.AdjacentRank}
	case sideBefore:
		return position{columnID: found.ColumnID, low: found.AdjacentRank, high: found.Rank}
	default:
		return position{columnID: d.column.ID, low: found.AdjacentRank}
	}
}
