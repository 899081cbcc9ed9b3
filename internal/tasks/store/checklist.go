package store

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/markdown"
	"github.com/planboard-dev/planboard/wire"
)

// checklist counts the boxes in a description. It is stored with the description, so that a board need not read that.
type checklist struct {
	Checks     int `db:"checks"`
	ChecksDone int `db:"checks_done"`
}

// WrittenRow is a task's row as it is written, with what is worked out from it.
type WrittenRow struct {
	TaskRow
	checklist
}

// WrittenRowOf returns the row to write for a task.
func WrittenRowOf(t wire.Task) WrittenRow {
	row := WrittenRow{TaskRow: RowOf(t)}
	row.Checks, row.ChecksDone = markdown.CountBoxes(t.Description)
	return row
}

// CountOldChecklists counts the checklists that a migration has listed, since SQL cannot read Markdown. Several servers
// may call it at once.
func CountOldChecklists(ctx context.Context, database *db.DB) error {
	for {
		var tasks []struct {
			ID          string `db:"task_id"`
			Description string `db:"description"`
		}
		err := database.Select(ctx, &tasks, `
			SELECT task_id, coalesce((SELECT description FROM tasks WHERE id = task_id), '') AS description
			FROM uncounted_checklists ORDER BY task_id LIMIT 50`)
		if err != nil || len(tasks) == 0 {
			return fault.While("reading checklists to count", err)
		}
		for _, task := range tasks {
			checks, done := markdown.CountBoxes(task.Description)
			// Whoever has changed the description meanwhile has counted it too.
			err := database.Exec(ctx, `
				WITH counted AS (DELETE FROM uncounted_checklists WHERE task_id = $1)
				UPDATE tasks SET checks = $3, checks_done = $4 WHERE id = $1 AND description = $2`, task.ID, task.Description, checks, done)
			if err != nil {
				return fault.While("storing the count of a checklist", err)
			}
		}
	}
}
