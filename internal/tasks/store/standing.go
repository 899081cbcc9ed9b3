package store

import (
	"maps"
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// standings are tasks whose standing is yet to be stored, by id.
type standings map[string]wire.Task

// UpdateStanding stores where a task stands, before the transaction's next statement.
func UpdateStanding(tx *journal.Tx, task wire.Task) {
	waiting, _ := tx.Postponed().(standings)
	if waiting == nil {
		waiting = standings{}
		tx.Postpone(waiting)
	}
	waiting[task.ID] = task
}

// Unstored returns the tasks whose rows do not yet say where they stand, by id.
func Unstored(tx *journal.Tx) map[string]wire.Task {
	waiting, _ := tx.Postponed().(standings)
	return waiting
}

// Store implements journal.Postponed.
func (s standings) Store(tx *journal.Tx) error {
	tasks := slices.Collect(maps.Values(s))
	if len(tasks) == 1 {
		return fault.While("storing where the task stands", updateOne(tx, tasks[0]))
	}
	for some := range slices.Chunk(tasks, board.MaxBatch) {
		if err := updateMany(tx, some); err != nil {
			return fault.While("storing where tasks stand", err)
		}
	}
	return nil
}

func updateOne(tx *journal.Tx, task wire.Task) error {
	r := RowOf(task)
	return tx.Exec(`
		UPDATE tasks
		SET (version, column_id, status, rank, state, waiting_for, waiting_count, blocked, archived, run, review, retry,
		     landing, fresh_from, updated_at, work) = ($2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17),
		    done_at = CASE WHEN $6 = 'done' AND state <> 'done' THEN $16 ELSE done_at END
		WHERE id = $1`,
		r.ID, r.Version, r.ColumnID, r.Status, r.Rank, r.State, r.WaitingFor, r.WaitingCount, r.Blocked, r.Archived, r.Run, r.Review, r.Retry,
		r.Landing, r.FreshFrom, r.UpdatedAt, r.Work)
}

// standingJSON is a task's standing as updateMany sends it.
type standingJSON struct {
	Version      int64          `json:"version"`
	ColumnID     string         `json:"column_id"`
	Status       string         `json:"status"`
	Rank         string         `json:"rank"`
	State        wire.State     `json:"state"`
	WaitingFor   []wire.Wait    `json:"waiting_for"`
	WaitingCount int            `json:"waiting_count"`
	Blocked      *wire.Block    `json:"blocked,omitempty"`
	Archived     bool           `json:"archived"`
	Run          *wire.OpenRun  `json:"run,omitempty"`
	Review       *wire.Review   `json:"review,omitempty"`
	Retry        wire.Retry     `json:"retry"`
	Landing      *wire.Landing  `json:"landing,omitempty"`
	FreshFrom    int            `json:"fresh_from"`
	Work         *wire.TaskWork `json:"work,omitempty"`
}

// updateMany is updateOne for any number of tasks in one statement, which costs more than one task needs.
func updateMany(tx *journal.Tx, tasks []wire.Task) error {
	ids, byID := make([]string, len(tasks)), make(map[string]standingJSON, len(tasks))
	for i, t := range tasks {
		ids[i] = t.ID
		byID[t.ID] = standingJSON{
			t.Version, t.ColumnID, t.Status, t.Rank, t.State, t.WaitingFor, t.WaitingCount, t.Blocked, t.Archived, t.Run, t.Review, t.Retry,
			t.Landing, t.FreshFrom, t.Work,
		}
	}
	return tx.Exec(`
		UPDATE tasks t
		SET updated_at = $3,
		    (version, column_id, status, rank, state, waiting_for, waiting_count, blocked, archived, run, review, retry,
		     landing, fresh_from, work, done_at) = (
		        SELECT version, column_id, status, rank, state, waiting_for, waiting_count, coalesce(blocked, 'null'), archived,
		               coalesce(run, 'null'), coalesce(review, 'null'), retry, coalesce(landing, 'null'), fresh_from, coalesce(work, 'null'),
		               CASE WHEN state = 'done' AND t.state <> 'done' THEN $3 ELSE t.done_at END
		        FROM jsonb_to_record($2::jsonb -> t.id) AS (
		            version bigint, column_id text, status text, rank text, state text, waiting_for json, waiting_count integer,
		            blocked json, archived boolean, run json, review json, retry json, landing json, fresh_from integer, work json))
		WHERE t.id = ANY ($1)`, ids, asJSON(byID), tx.Now)
}
