package tasks

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Unlink ends a task's run, and removes every link to it from other tasks, so that its row can be deleted.
func Unlink(tx *journal.Tx, task wire.Task) error {
	if err := begin(tx, task).apply(board.Purge{}); err != nil {
		return err
	}
	var linked []string
	err := tx.Select(&linked, `SELECT task_id FROM task_deps WHERE dep_id = $1 UNION SELECT id FROM tasks WHERE parent_id = $1`, task.ID)
	if err != nil {
		return fault.While("listing the tasks that point at it", err)
	}
	for ids := range slices.Chunk(linked, board.MaxBatch) {
		rewritten, err := Rewrite(tx, ids, func(other *wire.Task) error {
			if other.ParentID != nil && *other.ParentID == task.ID {
				other.ParentID = nil
			}
			other.Deps = without(other.Deps, task.ID)
			return nil
		})
		if err == nil {
			err = RefreshDependents(tx, rewritten.Awaited...)
		}
		if err != nil {
			return err
		}
	}
	if err := forgetOriginal(tx, task.ID); err != nil {
		return err
	}
	endCollisions(tx, task)
	count(tx, task, -1)
	dropIfEmptied(tx, task.ColumnID)
	return nil
}
