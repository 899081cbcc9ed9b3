package tasks

import (
	"cmp"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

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
	Number       int    `db:"neighbour_number"` // 0 if the plan has no such task
	ColumnID     string `db:"neighbour_column_id"`
	Rank         string `db:"neighbour_rank"`
	Archived     bool   `db:"neighbour_archived"`
	AdjacentID   string `db:"adjacent_id"`
	AdjacentRank string `db:"adjacent_rank"`
	// Awaited means that others depend on the task that is moving.
	Awaited bool `db:"awaited"`
}

// selectWithNeighbours has a query for each side. $2 is the neighbour or, for the last place, the column.
var selectWithNeighbours = map[side]string{
	sideAfter:  selectBeside(`column_id = n.column_id AND rank > n.rank ORDER BY rank`),
	sideBefore: selectBeside(`column_id = n.column_id AND rank < n.rank ORDER BY rank DESC`),
	sideLast:   selectBeside(`column_id = $2 ORDER BY rank DESC`),
}

func selectBeside(adjacent string) string {
	return `
		SELECT ` + store.AllFields + `,
		       coalesce(n.number, 0) AS neighbour_number, coalesce(n.column_id, '') AS neighbour_column_id,
		       coalesce(n.rank, '') AS neighbour_rank, coalesce(n.archived, false) AS neighbour_archived,
		       coalesce(a.id, '') AS adjacent_id, coalesce(a.rank, '') AS adjacent_rank,
		       (SELECT true FROM task_deps WHERE dep_id = t.id LIMIT 1) IS NOT NULL AS awaited
		FROM tasks t
		LEFT JOIN tasks n ON n.id = $2 AND n.plan_id = t.plan_id
		LEFT JOIN LATERAL (SELECT id, rank FROM tasks WHERE NOT archived AND ` + adjacent + ` LIMIT 1) a ON true
		WHERE t.id = $1`
}

// loadWithNeighbours reads a task, or the zero task, and the neighbours that it would have. It takes one round trip,
// since those under a plan's lock are what bound its rate of moves.
func loadWithNeighbours(tx *journal.Tx, id string, dest destination) (wire.Task, neighbours, error) {
	var r struct {
		store.TaskRow
		neighbours
	}
	query, other := selectWithNeighbours[dest.side], cmp.Or(dest.neighbourID, dest.column.ID)
	_, err := tx.Glance(&r, query, id, other)
	if err == nil && dest.disturbed(id, r.neighbours, store.Unstored(tx)) {
		_, err = tx.Find(&r, query, id, other)
	}
	return r.Task(), r.neighbours, fault.While("reading the task and its new neighbours", err)
}

// disturbed reports whether any of some changed tasks was among those found, or has come between them.
func (d destination) disturbed(taskID string, found neighbours, changed map[string]wire.Task) bool {
	at := d.position(found)
	for id, task := range changed {
		between := task.ColumnID == at.columnID && task.Rank >= at.low && (at.high == "" || task.Rank <= at.high)
		if between || id == taskID || id == d.neighbourID || id == found.AdjacentID {
			return true
		}
	}
	return false
}

func (d destination) check(found neighbours) error {
	switch {
	case d.side == sideLast:
		return nil
	case found.Number == 0:
		return board.UnknownTask(string(d.side), d.neighbourID)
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
