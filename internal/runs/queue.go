package runs

import (
	"strconv"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// The first test of $7 names no column, and so spares a search of tasks that are all kept for people. The outer
// coalesce hides the other tests from the planner, which would expect so few rows that it sorted them all.
var selectToWork = `
	SELECT ` + store.AllFields + ` FROM unnest(ARRAY['', $2]) AS a (name), LATERAL (
		SELECT * FROM tasks
		WHERE plan_id = $1 AND assignee = a.name AND state = 'ready' AND NOT archived AND (a.name <> '' OR NOT $7 OR $8 <> '')
		  AND coalesce((capabilities <@ $3 OR lower(capabilities::text)::text[] <@ lower($3::text)::text[])
		      AND (resources = '{}' OR NOT lower(resources::text)::text[] && $11)
		      AND coalesce((retry ->> 'at')::timestamptz <= $4, true)
		      AND (a.name <> '' OR coalesce(retry ->> 'kept_for' = $2 OR (retry ->> 'kept_until')::timestamptz <= $4, true))
		      AND coalesce((retry ->> 'runs')::integer < $12, true)
		      AND NOT ($5 AND (needs_review OR check_command <> '' AND NOT $6))
		      AND (a.name <> '' OR NOT $7 OR $8 = ANY (labels))
		      AND (model = '' OR model = ANY ($13))
		      AND ($9 OR workspace NOT LIKE 'repo:%' OR substr(workspace, 6) = ANY ($10)), false)
		ORDER BY priority DESC, rank, number
		LIMIT :most) t
	ORDER BY t.priority DESC, t.rank, t.number
	LIMIT :most`

// The limit is in the text, since the planner would guess at a parameter.
var (
	selectFirstToWork = strings.ReplaceAll(selectToWork, ":most", "1")
	selectNextToWork  = strings.ReplaceAll(selectToWork, ":most", strconv.Itoa(board.MaxChoices))
)

// firstToWork returns the task that a worker should take next, or the zero task. It narrows the search as
// board.Situation.Stops would, which has the last word.
func firstToWork(tx *journal.Tx, w board.Worker, s board.Situation) (wire.Task, error) {
	return findTask(tx, selectFirstToWork, toWorkArgs(tx.Plan.ID, w, s)...)
}

// nextToWork is firstToWork for the first few.
func nextToWork(tx *journal.Tx, w board.Worker, s board.Situation) ([]wire.Task, error) {
	var rows []store.TaskRow
	err := tx.Select(&rows, selectNextToWork, toWorkArgs(tx.Plan.ID, w, s)...)
	return store.Tasks(rows), fault.While("finding the first tasks in the queue", err)
}

func toWorkArgs(planID string, w board.Worker, s board.Situation) []any {
	return []any{
		planID, w.Name, store.OrEmpty(w.Capabilities), s.Now, s.FullReview != "", w.Verifies,
		s.Policy.AssignedOnly, s.Policy.AgentLabel, w.AnyRepo(), store.OrEmpty(w.Repos), store.OrEmpty(s.Exhausted), s.Policy.Attempts, store.OrEmpty(w.Models),
	}
}

var selectFirstToLand = `
	SELECT ` + store.AllFields + ` FROM unnest($2::text[]) AS had (repo) JOIN tasks t ON workspace = 'repo:' || had.repo
	WHERE plan_id = $1 AND state = 'review' AND NOT archived AND NOT planning
	  AND landing ->> 'commit' IS NOT NULL AND landing ->> 'by_forge' IS NULL AND coalesce((retry ->> 'at')::timestamptz <= $3, true)
	  AND coalesce(stack ->> 'status', 'clear') = 'clear' AND run ->> 'id' IS NULL
	  AND NOT EXISTS (SELECT FROM runs WHERE plan_id = $1 AND repo = had.repo AND outcome IS NULL AND kind = 'land')
	ORDER BY (t.landing ->> 'since')::timestamptz, t.number
	LIMIT 1`

// firstToLand returns the task that has waited longest to land in one of the repositories, or the zero task. It
// passes over a repository in which another is landing.
func firstToLand(q db.Reader, planID string, repos []string, now time.Time) (wire.Task, error) {
	return findTask(q, selectFirstToLand, planID, repos, now)
}

func findTask(q db.Reader, query string, args ...any) (wire.Task, error) {
	var r store.TaskRow
	found, err := q.Find(&r, query, args...)
	if !found {
		return wire.Task{}, fault.While("finding the first task in the queue", err)
	}
	return r.Task(), nil
}
