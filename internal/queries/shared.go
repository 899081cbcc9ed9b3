package queries

import (
	"context"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Admitted is SQL for whether a share's filter admits the row t of tasks. Its parameters, $1 to $4, come
// from Admitting.
const Admitted = `(coalesce(cardinality($1::text[]), 0) = 0 OR t.labels && $1)
	AND (coalesce(cardinality($2::text[]), 0) = 0 OR t.assignee = ANY ($2))
	AND (coalesce(cardinality($3::text[]), 0) = 0 OR t.state = ANY ($3))
	AND (coalesce(cardinality($4::text[]), 0) = 0 OR t.milestone_id = ANY ($4))`

// Admitting returns the arguments of a query that uses Admitted.
func Admitting(filter wire.ShareFilter, more ...any) []any {
	return append([]any{filter.Labels, filter.Assignees, filter.States, filter.Milestones}, more...)
}

// sharedRow is all that a share can ever read of a task.
type sharedRow struct {
	ID        string         `db:"id"`
	Number    int            `db:"number"`
	Rank      string         `db:"rank"`
	Title     string         `db:"title"`
	Assignee  string         `db:"assignee"`
	Agent     bool           `db:"for_agent"`
	Labels    pq.StringArray `db:"labels"`
	State     wire.State     `db:"state"`
	Due       string         `db:"due"`
	Priority  int            `db:"priority"`
	Milestone string         `db:"milestone"`
}

func (r sharedRow) Size() int { return 200 + len(r.Title) + 200*len(r.Labels) }

// Shared returns the columns of a plan as a filter admits them, with a page of each. Tasks that were done
// before doneSince are counted, but left out. q must be the snapshot that the plan was read in.
func Shared(ctx context.Context, q db.Querier, plan journal.Plan, filter wire.ShareFilter, page db.Page, doneSince time.Time) ([]wire.SharedColumn, error) {
	counts := db.JSON[journal.Counts]{V: plan.Counts}
	if !filter.Empty() {
		counts.V = nil
		_, err := q.Find(ctx, &counts, `
			SELECT coalesce(json_object_agg(column_id, n), '{}') FROM (
				SELECT column_id, count(*) AS n FROM tasks t
				WHERE plan_id = $5 AND NOT archived AND `+Admitted+` GROUP BY column_id) counted`, Admitting(filter, plan.ID)...)
		if err != nil {
			return nil, fault.While("counting a share's tasks", err)
		}
	}
	page.Bytes /= len(plan.Columns)
	var columns []wire.SharedColumn
	for _, c := range plan.Columns {
		column := wire.SharedColumn{ID: c.ID, Name: c.Name, Kind: c.Kind, Count: counts.V[c.ID], Tasks: []wire.SharedTask{}}
		if column.Count > 0 && page.Rows > 0 {
			rows, _, err := db.SelectPage[sharedRow](ctx, q, page, `
				SELECT id, number, rank, title, assignee, labels, state, coalesce(to_char(due, 'YYYY-MM-DD'), '') AS due, priority,
				       `+store.MilestoneName+` AS milestone, `+forAgent+`
				FROM tasks t
				WHERE column_id = $5 AND NOT archived AND `+Admitted+` AND (state <> 'done' OR coalesce(done_at, updated_at) >= $6)
				ORDER BY rank, number LIMIT $7`, Admitting(filter, c.ID, doneSince, page.Rows)...)
			if err != nil {
				return nil, fault.While("reading a share's tasks", err)
			}
			for _, r := range rows {
				column.Tasks = append(column.Tasks, wire.SharedTask{
					ID: r.ID, Number: r.Number, Rank: r.Rank, Title: r.Title, Assignee: r.Assignee, Agent: r.Agent,
					Labels: r.Labels, State: r.State, Due: r.Due, Priority: r.Priority, Milestone: r.Milestone,
				})
			}
		}
		columns = append(columns, column)
	}
	return columns, nil
}
