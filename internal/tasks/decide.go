package tasks

import (
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Decide asks the rules what the writer's action makes of a stored task. It changes nothing.
func Decide(tx *journal.Tx, task wire.Task, action board.Action) (board.Outcome, error) {
	work, err := loadWork(tx, task)
	if err != nil {
		return board.Outcome{}, err
	}
	return transition(tx, board.Task{Task: task, Work: work[task.ID]}, action)
}

// DecideUnworked is Decide for a task that has had no run, such as a new one. It returns the task afterwards.
func DecideUnworked(tx *journal.Tx, task wire.Task, action board.Action) (wire.Task, error) {
	outcome, err := transition(tx, board.Task{Task: task}, action)
	return outcome.Task, err
}

func transition(tx *journal.Tx, task board.Task, action board.Action) (board.Outcome, error) {
	rules := board.Rules{Columns: tx.Plan.Columns, Policy: tx.Plan.Policy, Now: tx.Now}
	by := board.Actor{Name: tx.By.Name, CredentialID: tx.By.CredentialID, Trusted: tx.By.Trusted()}
	return board.Transition(rules, task, by, action)
}

// loadWork reads what the runs of some tasks have left, by task, for those whose transitions can depend on it.
func loadWork(tx *journal.Tx, tasks ...wire.Task) (map[string]board.Work, error) {
	var ids []string
	var freshFrom []int64
	for _, task := range tasks {
		if tx.Plan.Policy.NeedsWork(task) {
			ids, freshFrom = append(ids, task.ID), append(freshFrom, int64(task.FreshFrom))
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	var rows []struct {
		TaskID string `db:"task_id"`
		board.Work
	}
	err := tx.Select(&rows, `
		SELECT t.id AS task_id, coalesce(newest.branch, '') AS branch, coalesce(newest.commit_id, '') AS commit_id,
		       coalesce((SELECT claimer_id FROM runs WHERE task_id = t.id AND kind = 'work' ORDER BY attempt DESC LIMIT 1), '') AS credential_id,
		       coalesce((SELECT max(attempt) FROM runs WHERE task_id = t.id), 0) AS attempts
		FROM unnest($1::text[], $2::integer[]) AS t (id, fresh_from)
		LEFT JOIN LATERAL (
			SELECT branch, commit_id FROM runs
			WHERE task_id = t.id AND attempt >= t.fresh_from AND kind = 'work' AND commit_id <> ''
			ORDER BY attempt DESC LIMIT 1) newest ON true`, ids, freshFrom)
	work := make(map[string]board.Work, len(rows))
	for _, r := range rows {
		work[r.TaskID] = r.Work
	}
	return work, fault.While("reading what the task's runs have left", err)
}
