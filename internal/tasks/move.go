package tasks

import (
	"cmp"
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
	access, err := s.access(ctx, by, ref.ID)
	if err != nil {
		return wire.Task{}, err
	}
	request := move{ref.ID, to}
	access.Hint = request
	return journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (wire.Task, error) {
		dest, err := request.destination(tx.Plan.Columns)
		if err != nil {
			return wire.Task{}, err
		}
		found, err := look(tx, dest)
		if err != nil {
			return wire.Task{}, err
		}
		before, after := found.task(), found.task()
		if err := cmp.Or(ref.check(found.row), checkLive(before), dest.check(found)); err != nil {
			return before, err
		}
		if found.AdjacentID == before.ID {
			return before, nil // it is there already
		}
		if err := land(tx, &after, dest.gap(found)); err != nil {
			return before, err
		}
		record(tx, wire.TaskMoved, before, &after)
		surveyOf(tx).moved[after.ID] = after
		if found.Awaited && board.MattersToDependents(before, after) {
			err = surveyOf(tx).refreshDependents(tx, after.ID)
		}
		return after, err
	})
}

type move struct {
	taskID string
	to     wire.Move
}

// destination is a move that has been checked against the plan's columns.
type destination struct {
	taskID      string
	side        string // "after" or "before" the neighbour, or "last"
	neighbourID string
	column      wire.Column // the zero column if the neighbour decides
}

func (m move) destination(columns board.Columns) (dest destination, err error) {
	dest.taskID = m.taskID
	dest.side, dest.neighbourID, err = board.Neighbour(m.to.After, m.to.Before)
	switch {
	case err != nil:
		return dest, err
	case dest.neighbourID == "" && m.to.Status == "":
		return dest, fault.Invalid("status", "required", "is required without after or before; use one of: %s", columns.Names())
	case dest.neighbourID == "":
		dest.side = "last"
	case dest.neighbourID == m.taskID:
		return dest, fault.Invalid(dest.side, "invalid_value", "is the task that is moving; name another")
	case !ident.Valid(dest.neighbourID):
		return dest, board.UnknownTask(dest.side, dest.neighbourID)
	}
	if m.to.Status != "" {
		dest.column, err = columns.Find("status", m.to.Status)
	}
	return dest, err
}

func (d destination) check(found surroundings) error {
	switch {
	case d.side == "last":
		return nil
	case found.NeighbourNumber == 0:
		return board.UnknownTask(d.side, d.neighbourID)
	case found.NeighbourArchived:
		return fault.Conflict("neighbour_moved", "#%d is archived; choose another neighbour", found.NeighbourNumber).On(d.side)
	case d.column.ID != "" && d.column.ID != found.NeighbourColumnID:
		return fault.Conflict("neighbour_moved", "#%d is not in %s; choose a neighbour that is", found.NeighbourNumber, d.column.Name).On(d.side)
	}
	return nil
}

func (d destination) gap(found surroundings) gap {
	switch d.side {
	case "after":
		return gap{found.NeighbourColumnID, found.NeighbourRank, found.AdjacentRank}
	case "before":
		return gap{found.NeighbourColumnID, found.AdjacentRank, found.NeighbourRank}
	default:
		return gap{d.column.ID, found.AdjacentRank, ""}
	}
}
