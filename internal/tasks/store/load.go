package store

import (
	"github.com/planboard-dev/planboard/internal/board"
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
	b := bufferOf(tx)
	upcoming := func() (ids []string) {
		for later := range journal.Upcoming[TaskID](tx) {
			ids = append(ids, string(later))
		}
		return ids
	}
	row, err := b.tasks.take(id, upcoming, func(ids []string) error {
		rows, err := selectByID(tx, selectTasks, ids, id)
		for i, row := range rows {
			if !b.holds(row.ID) {
				b.tasks[row.ID] = &rows[i]
			}
		}
		return err
	})
	if row == nil || err != nil {
		return wire.Task{}, fault.While("reading the task", err)
	}
	return row.Task(), nil
}

// LoadBrief returns the BriefFields of some tasks, by number.
func LoadBrief(tx *journal.Tx, ids []string) ([]wire.Task, error) {
	rows, err := selectByID(tx, selectBrief, ids, ids...)
	return Tasks(rows), fault.While("reading tasks", err)
}

// depFields are all that board.DepOf reads.
const depFields = `id, plan_id, number, state, archived, closed_as, duplicate_of, workspace, planning, check_command, fresh_from, blocked, work, landing, stack, pull_request`

// LoadDeps adds to found those of the ids that are tasks of the locked plan.
func LoadDeps(tx *journal.Tx, ids []string, found map[string]board.Dep) error {
	var rows []TaskRow
	if err := tx.Glance(&rows, `SELECT `+depFields+` FROM tasks WHERE id = ANY ($1)`, ids); err != nil {
		return fault.While("reading dependencies", err)
	}
	for _, r := range rows {
		if r.PlanID == tx.Plan.ID {
			found[r.ID] = board.DepOf(r.Task())
		}
	}
	unstored := bufferOf(tx).unstored
	for _, id := range ids {
		if task, held := unstored[id]; held {
			found[id] = board.DepOf(task)
		}
	}
	return nil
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
