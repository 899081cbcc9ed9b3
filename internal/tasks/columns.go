package tasks

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// FollowColumns brings a plan's tasks in line with its columns, which were old. Those of a column that
// is gone go to the end of refuge. It is the one write whose cost grows with the plan.
func FollowColumns(tx *journal.Tx, old board.Columns, refuge wire.Column) error {
	columns := tx.Plan.Columns
	type refiling struct{ from, to wire.Column }
	var edited, gone []refiling
	for _, was := range old {
		switch column, kept := columns.ByID(was.ID); {
		case !kept:
			gone = append(gone, refiling{was, refuge})
		case column.Name != was.Name || column.Kind != was.Kind || columns.Queues(column) != old.Queues(was):
			edited = append(edited, refiling{was, column})
		}
	}
	var awaited []string
	// Kept columns go first, so that a task which takes refuge is changed once.
	for _, r := range slices.Concat(edited, gone) {
		ids, err := refile(tx, r.from, r.to)
		if err != nil {
			return err
		}
		awaited = append(awaited, ids...)
	}
	return RefreshDependents(tx, awaited...)
}

// refile takes every task of a column, in its order, to another, or to the same one as it now is. It returns the ids of
// those whose dependents must be refreshed.
func refile(tx *journal.Tx, from, to wire.Column) (awaited []string, err error) {
	var all []string
	if err := tx.Select(&all, `SELECT id FROM tasks WHERE column_id = $1 ORDER BY archived, rank, number`, from.ID); err != nil {
		return nil, fault.While("listing a column's tasks", err)
	}
	ends := Ends{}
	for ids := range slices.Chunk(all, board.MaxBatch) {
		tasks, err := store.Select(tx, store.BriefFields, `t.id = ANY ($1) ORDER BY t.archived, t.rank, t.number`, ids)
		if err != nil {
			return nil, err
		}
		refiled, err := applyToAll(tx, tasks, ends, board.Refile{From: from, To: to})
		if err != nil {
			return nil, err
		}
		awaited = append(awaited, refiled.awaited...)
	}
	return awaited, nil
}
