package runs

import (
	"encoding/json"
	"slices"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// maxUnderway is how many running tasks a claim looks at.
const maxUnderway = 100

// avoidOverlap returns the task that a worker takes, given the first in line: a later one, if the first overlaps running work.
func avoidOverlap(tx *journal.Tx, worker board.Worker, situation board.Situation, first wire.Task) (wire.Task, error) {
	if !board.MayHaveFootprint(first) {
		return first, nil
	}
	queue, underway, err := loadChoices(tx, []wire.Task{first})
	if err == nil && underway.MayPass(queue[0]) {
		queue, underway, err = loadHeadOfQueue(tx, worker, situation)
	}
	if err != nil || len(queue) == 0 {
		return first, err
	}
	chosen := underway.Prefer(queue)
	return queue[chosen].Task, countPasses(tx, queue[:chosen], queue[chosen])
}

func loadHeadOfQueue(tx *journal.Tx, worker board.Worker, situation board.Situation) (_ []board.Choice, _ board.Underway, err error) {
	if situation.Exhausted, err = exhausted(tx.Plan.ID, tx); err != nil {
		return nil, nil, err
	}
	head, err := nextToWork(tx, worker, situation)
	if err != nil {
		return nil, nil, err
	}
	return loadChoices(tx, slices.DeleteFunc(head, func(task wire.Task) bool { return situation.Stops(task, worker) != nil }))
}

type footprintRow struct {
	ID        string         `db:"id"`
	Workspace string         `db:"workspace"`
	Paths     pq.StringArray `db:"paths"`
	Planning  bool           `db:"planning"`
	Passes    int            `db:"passed_over"`
	// Metadata is that of the latest attempt which lists its files.
	Metadata []byte `db:"metadata"`
}

func (r footprintRow) footprint() board.Footprint {
	if r.Planning {
		return board.Footprint{}
	}
	var listed struct {
		Files []string `json:"changed_files"`
	}
	_ = json.Unmarshal(r.Metadata, &listed) // there may be none, and a worker can put anything there
	return board.Footprint{}.With(board.Footprint{Patterns: r.Paths, Files: listed.Files})
}

// loadChoices reads the footprints of some queued tasks, and of the plan's running work.
func loadChoices(tx *journal.Tx, queued []wire.Task) ([]board.Choice, board.Underway, error) {
	ids, choices := make([]string, len(queued)), make([]board.Choice, len(queued))
	for i, task := range queued {
		ids[i], choices[i].Task = task.ID, task
	}
	var rows []footprintRow
	err := tx.Select(&rows, `
		SELECT id, workspace, paths, planning, passed_over, (
			SELECT metadata::text FROM runs WHERE task_id = t.id AND kind = 'work' AND strpos(metadata::text, '"changed_files"') > 0
			ORDER BY ordinal DESC LIMIT 1) AS metadata
		FROM tasks t
		WHERE id = ANY ($2::text[] || ARRAY(SELECT task_id::text FROM runs WHERE plan_id = $1 AND outcome IS NULL AND kind = 'work' LIMIT $3))`,
		tx.Plan.ID, ids, maxUnderway)
	underway := board.Underway{}
	for _, r := range rows {
		if i := slices.Index(ids, r.ID); i >= 0 {
			choices[i].Footprint, choices[i].Passes = r.footprint(), r.Passes
		} else {
			underway[r.Workspace] = underway[r.Workspace].With(r.footprint())
		}
	}
	return choices, underway, fault.While("reading what the tasks are likely to change", err)
}

// countPasses counts one for each task that was passed over, and starts the count of the one that was taken afresh.
func countPasses(tx *journal.Tx, passed []board.Choice, taken board.Choice) error {
	if len(passed) == 0 && taken.Passes == 0 {
		return nil
	}
	ids := []string{taken.ID}
	for _, choice := range passed {
		ids = append(ids, choice.ID)
	}
	err := tx.Exec(`UPDATE tasks SET passed_over = CASE WHEN id = $2 THEN 0 ELSE passed_over + 1 END WHERE id = ANY ($1)`, ids, taken.ID)
	return fault.While("counting the tasks that were passed over", err)
}
