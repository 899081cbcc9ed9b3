package agents

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

type assigneeRow struct {
	Name   string                      `db:"name"`
	Kind   string                      `db:"kind"`
	Online bool                        `db:"online"`
	Tasks  db.JSON[map[wire.State]int] `db:"tasks"`
}

func (r assigneeRow) Size() int { return len(r.Name) }

// Assignees returns a page of the names that a plan's tasks are assigned to.
func (s *Service) Assignees(ctx context.Context, by auth.Actor, planID string, paging wire.Paging) (list wire.List[wire.Assignee], err error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return list, err
	}
	var after pager.NamePosition
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	rows, more, err := db.SelectPage[assigneeRow](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes}, `
		SELECT c.name, c.tasks, `+Online+` AS online,
		       CASE WHEN EXISTS (SELECT FROM people WHERE name = c.name) THEN 'person'
		            WHEN a.name IS NOT NULL THEN 'agent' ELSE 'unknown' END AS kind
		FROM (
			SELECT name, json_object_agg(state, n) AS tasks
			FROM (SELECT assignee AS name, state, count(*) AS n FROM tasks
			      WHERE plan_id = $1 AND assignee > $2 AND NOT archived GROUP BY 1, 2) counted
			GROUP BY name) c
		LEFT JOIN agents a ON a.name = c.name
		ORDER BY c.name
		LIMIT $3`, planID, after.Name(), limit+1)
	return pager.ListOf(rows, more,
		func(r assigneeRow) wire.Assignee {
			return wire.Assignee{Name: r.Name, Kind: r.Kind, Online: r.Online, Tasks: r.Tasks.V}
		},
		func(r assigneeRow) pager.NamePosition { return pager.NamePosition(r.Name) }), err
}
