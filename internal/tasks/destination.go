package tasks

import (
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// destination is a move that has been checked against the plan's columns.
type destination struct {
	store.Place
	column wire.Column // the zero column if the neighbour decides
}

// askedMove is a move as it was asked for. It is what its write tells the journal that it will read.
type askedMove struct {
	taskID string
	to     wire.Move
}

func (m askedMove) destination(columns board.Columns) (dest destination, err error) {
	field, neighbourID, err := board.Neighbour(m.to.After, m.to.Before)
	switch {
	case err != nil:
		return dest, err
	case neighbourID == "" && m.to.Status == "":
		return dest, fault.Invalid("status", "required", "is required without after or before; use one of: %s", columns.Names())
	case neighbourID == m.taskID:
		return dest, fault.Invalid(field, "invalid_value", "is the task that is moving; name another")
	case neighbourID != "" && !ident.Valid(neighbourID):
		return dest, board.UnknownTask(field, neighbourID)
	}
	if m.to.Status != "" {
		dest.column, err = columns.Find("status", m.to.Status)
	}
	dest.Place = store.Place{TaskID: m.taskID, Side: store.Side(field), Of: neighbourID}
	if neighbourID == "" {
		dest.Side, dest.Of = store.Last, dest.column.ID
	}
	return dest, err
}

// load reads the task that is moving, or the zero task, and the neighbours that it would have.
func (d destination) load(tx *journal.Tx) (wire.Task, store.Neighbours, error) {
	return store.LoadAt(tx, d.Place, func() (upcoming []store.Place) {
		for move := range journal.Upcoming[askedMove](tx) {
			if later, err := move.destination(tx.Plan.Columns); err == nil {
				upcoming = append(upcoming, later.Place)
			}
		}
		return upcoming
	})
}

func (d destination) check(found store.Neighbours) error {
	field := string(d.Side)
	switch {
	case d.Side == store.Last:
		return nil
	case found.Number == 0:
		return board.UnknownTask(field, d.Of)
	case found.Archived:
		return fault.Conflict("neighbour_moved", "#%d is archived; choose another neighbour", found.Number).On(field)
	case d.column.ID != "" && d.column.ID != found.ColumnID:
		return fault.Conflict("neighbour_moved", "#%d is not in %s; choose a neighbour that is", found.Number, d.column.Name).On(field)
	}
	return nil
}

func (d destination) position(found store.Neighbours) (at position) {
	at.columnID, at.low, at.high = d.Gap(found)
	return at
}
