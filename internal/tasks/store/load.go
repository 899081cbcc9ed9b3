package store

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// TaskID, as a write's journal.Access.Reads, says that it will Load that task.
type TaskID string

// Load is Find for a write. It also reads the tasks that the next writes will load.
func Load(tx *journal.Tx, id string) (wire.Task, error) {
	if !ident.Valid(id) {
		return wire.Task{}, nil
	}
	known := bufferOf(tx).tasks
	upcoming := func() []TaskID { return slices.Collect(journal.Upcoming[TaskID](tx)) }
	row, err := known.take(TaskID(id), upcoming, func(ids []TaskID) error {
		var rows []TaskRow
		err := tx.Select(&rows, selectTasks, ids)
		for i := range rows {
			known[TaskID(rows[i].ID)] = &rows[i]
		}
		return err
	})
	if row == nil || err != nil {
		return wire.Task{}, fault.While("reading the task", err)
	}
	return row.Task(), nil
}

// LastRank returns a rank that no task of a column is below, or "" if it has none.
func LastRank(tx *journal.Tx, columnID string) (rank string, err error) {
	ends := bufferOf(tx).ends
	rank, known := ends[columnID]
	if known {
		return rank, nil
	}
	if _, err := tx.Find(&rank, `SELECT rank FROM tasks WHERE column_id = $1 AND NOT archived ORDER BY rank DESC LIMIT 1`, columnID); err != nil {
		return "", fault.While("finding the end of a column", err)
	}
	ends[columnID] = rank
	return rank, nil
}
