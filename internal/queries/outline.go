package queries

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
)

// Outline is a line for each of a plan's unarchived tasks, at one moment.
type Outline struct {
	Plan journal.Plan
	// Lines are in the order of their ranks.
	Lines []Line
	// Partial means that they did not all fit.
	Partial bool
}

// Line is the least that says what a task is, and where.
type Line struct {
	ID       string `db:"id"`
	Number   int    `db:"number"`
	Title    string `db:"title"`
	ColumnID string `db:"column_id"`
	Status   string `db:"status"`
	Assignee string `db:"assignee"`
}

// Size implements db.Sized.
func (l Line) Size() int { return lineOverhead + len(l.Title) + len(l.Status) + len(l.Assignee) }

const lineOverhead = 100

// Outline returns about maxBytes of a plan's tasks: all, or those with a status. No task has an unknown one.
func (s *Service) Outline(ctx context.Context, by auth.Actor, planID, status string, maxBytes int) (o Outline, err error) {
	err = s.db.Snapshot(ctx, func(q db.Querier) (err error) {
		if o.Plan, err = journal.ReadPlan(ctx, q, by, planID); err != nil {
			return err
		}
		only, _ := o.Plan.Columns.Find("status", status)
		var columns []string
		for _, column := range o.Plan.Columns {
			if status == "" || column == only {
				columns = append(columns, column.ID)
			}
		}
		page := db.Page{Rows: max(1, maxBytes/lineOverhead), Bytes: maxBytes}
		o.Lines, o.Partial, err = db.SelectPage[Line](ctx, q, page, `
			SELECT id, number, title, column_id, status, assignee FROM tasks
			WHERE column_id = ANY ($1) AND NOT archived
			ORDER BY column_id, rank, number
			LIMIT $2`, columns, page.Rows+1)
		return fault.While("reading the plan's outline", err)
	})
	return o, err
}
