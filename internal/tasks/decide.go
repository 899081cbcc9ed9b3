package tasks

import (
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Decide asks the rules what the writer's action makes of a stored task. It changes nothing.
func Decide(tx *journal.Tx, task wire.Task, action board.Action) (board.Outcome, error) {
	known, err := forRules(tx, task)
	if err != nil {
		return board.Outcome{}, err
	}
	return transition(tx, known[0], action)
}

// forRules returns some tasks with all that the rules need to know of them.
func forRules(tx *journal.Tx, tasks ...wire.Task) ([]board.Task, error) {
	runs, err := loadRuns(tx, tx.Plan.Policy, tasks...)
	if err != nil {
		return nil, err
	}
	spending, err := loadSpending(tx, tasks...)
	if err != nil {
		return nil, err
	}
	var needed []string
	for _, task := range tasks {
		if tx.Plan.Policy.NeedsDeps(task) {
			needed = append(needed, task.Deps...)
		}
	}
	deps, err := LookUp(tx, needed)
	known := make([]board.Task, len(tasks))
	for i, task := range tasks {
		known[i] = board.Task{Task: task, Runs: runs[task.ID], Spending: spending[task.ID]}
		if tx.Plan.Policy.NeedsDeps(task) {
			known[i].Below = deps
		}
	}
	return known, err
}

// Rules returns what the locked plan brings to a transition.
func Rules(tx *journal.Tx) board.Rules {
	return board.Rules{Columns: tx.Plan.Columns, Policy: tx.Plan.Policy, Now: tx.Now}
}

// DecideUnworked is Decide for a task that has had no run, such as a new one. It returns the task afterwards.
func DecideUnworked(tx *journal.Tx, task wire.Task, action board.Action) (wire.Task, error) {
	outcome, err := transition(tx, board.Task{Task: task}, action)
	return outcome.Task, err
}

func transition(tx *journal.Tx, task board.Task, action board.Action) (board.Outcome, error) {
	return board.Transition(Rules(tx), task, actorOf(tx.By), action)
}

func actorOf(by auth.Actor) board.Actor {
	return board.Actor{Name: by.Name, CredentialID: by.CredentialID, Trusted: by.Trusted()}
}

// loadRuns reads what the rules need of some tasks' runs, by task, for those whose transitions can depend on it.
func loadRuns(q db.Reader, policy board.Policy, tasks ...wire.Task) (map[string]board.Runs, error) {
	var ids []string
	for _, task := range tasks {
		if policy.NeedsRuns(task) {
			ids = append(ids, task.ID)
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	var rows []struct {
		TaskID    string         `db:"task_id"`
		Attempt   int            `db:"attempt"`
		Stopped   int            `db:"stopped"`
		StoppedAt *time.Time     `db:"stopped_at"`
		Authors   pq.StringArray `db:"authors"`
		Agents    pq.StringArray `db:"agents"`
		Reviewed  pq.StringArray `db:"reviewed"`
	}
	err := q.Select(&rows, `
		SELECT t.id AS task_id, last.attempt, coalesce(stopped.attempt, 0) AS stopped, stopped.ended_at AS stopped_at,
		       ARRAY[last.claimer_id, last.reporter_id] || ARRAY(
		           SELECT unnest(ARRAY[claimer_id, reporter_id]) FROM runs
		           WHERE task_id = t.id AND kind = 'work' AND attempt = (t.work ->> 'attempt')::integer) AS authors,
		       last.agent || ARRAY(
		           SELECT agent FROM runs WHERE task_id = t.id AND kind = 'work' AND commit_id <> '' AND attempt >= t.fresh_from) AS agents,
		       ARRAY(SELECT commit_id FROM runs WHERE task_id = t.id AND kind = 'review' AND ended_at IS NOT NULL) AS reviewed
		FROM tasks t, LATERAL (SELECT * FROM runs WHERE task_id = t.id AND kind = 'work' ORDER BY ordinal DESC LIMIT 1) last
		LEFT JOIN LATERAL (SELECT * FROM runs WHERE task_id = t.id AND handoff_due ORDER BY ordinal DESC LIMIT 1) stopped ON true
		WHERE t.id = ANY ($1)`, ids)
	runs := make(map[string]board.Runs, len(rows))
	for _, r := range rows {
		stopped := wire.Run{Attempt: r.Stopped, EndedAt: r.StoppedAt, HandoffDue: r.Stopped > 0}
		runs[r.TaskID] = board.Runs{Authors: r.Authors, Agents: r.Agents, Reviewed: r.Reviewed, LastAttempt: r.Attempt, Stopped: stopped}
	}
	return runs, fault.While("reading the task's runs", err)
}
