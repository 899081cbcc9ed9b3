package queries

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// MaxToTriage is where the count of the tasks from outside stops.
const MaxToTriage = 1000

// awaitsPerson is board.AwaitsPerson in SQL, with the conditions of the index tasks_to_triage.
const awaitsPerson = `t.state = 'backlog' AND NOT t.archived AND t.origin ->> 'url' IS NOT NULL`

// triagePlace is where a page of the backlog ends.
type triagePlace struct {
	Own    bool
	Number int32
}

// Triage returns a page of a plan's backlog: the tasks from outside the team, and then its own, each oldest first.
func (s *Service) Triage(ctx context.Context, by auth.Actor, planID string, paging wire.Paging) (list wire.List[wire.Task], err error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return list, err
	}
	var after triagePlace
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	rows, more, err := db.SelectPage[store.TaskRow](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes}, `
		SELECT `+store.AllFields+` FROM tasks t WHERE t.id = ANY (ARRAY(
			(SELECT id FROM tasks t WHERE plan_id = $1 AND `+awaitsPerson+` AND NOT $2 AND number > $3 ORDER BY number LIMIT $4)
			UNION ALL
			(SELECT id FROM tasks WHERE plan_id = $1 AND state = 'backlog' AND NOT archived AND origin ->> 'url' IS NULL
			   AND number > CASE WHEN $2 THEN $3 ELSE 0 END ORDER BY number LIMIT $4)))
		ORDER BY t.origin ->> 'url' IS NULL, t.number LIMIT $4`, planID, after.Own, after.Number, limit+1)
	place := func(r store.TaskRow) triagePlace { return triagePlace{Own: r.Origin.V == nil, Number: int32(r.Number)} }
	return pager.ListOf(rows, more, store.TaskRow.Task, place), fault.While("listing the backlog", err)
}

// countToTriage counts the tasks from outside the team that wait in the backlog.
func (v *View) countToTriage(ctx context.Context, q db.Querier) error {
	_, err := q.Find(ctx, &v.ToTriage, `SELECT count(*) FROM (SELECT FROM tasks t WHERE plan_id = $1 AND `+awaitsPerson+` LIMIT $2) waiting`, v.Plan.ID, MaxToTriage)
	return fault.While("counting the tasks to triage", err)
}

// Duplicates returns the first tasks that were closed as duplicates of one.
func (s *Service) Duplicates(ctx context.Context, by auth.Actor, id string) (list wire.List[wire.Task], err error) {
	if _, err := s.Brief(ctx, by, id); err != nil {
		return list, err
	}
	rows, _, err := db.SelectPage[store.TaskRow](ctx, s.db.Querier, db.Page{Rows: pager.MaxItems, Bytes: pager.MaxBytes}, `
		SELECT `+store.AllFields+` FROM tasks t WHERE t.duplicate_of ->> 'id' = $1 ORDER BY t.number LIMIT $2`, id, pager.MaxItems)
	return wire.List[wire.Task]{Items: store.Tasks(rows)}, fault.While("listing the task's duplicates", err)
}
