package queries

import (
	"context"
	"fmt"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// position is a place in a list of tasks: in a column by rank, or else in the plan by number.
type position struct {
	ColumnID string `json:"c,omitempty"`
	Rank     string `json:"r,omitempty"`
	Number   int32  `json:"n"`
	Offset   int32  `json:"o,omitempty"` // in a list that is sorted
}

func positionInColumn(r store.TaskRow) position {
	return position{ColumnID: r.ColumnID, Rank: r.Rank, Number: int32(r.Number)}
}

// List returns a page of a plan's tasks: those of one column in its order, or else by number.
func (s *Service) List(ctx context.Context, by auth.Actor, planID string, filter wire.TaskFilter, paging wire.Paging) (list wire.List[wire.Task], err error) {
	plan, err := journal.ReadPlan(ctx, s.db.Querier, by, planID)
	if err != nil {
		return list, err
	}
	return listIn(ctx, s.db.Querier, plan, filter, paging)
}

func listIn(ctx context.Context, q db.Querier, plan journal.Plan, filter wire.TaskFilter, paging wire.Paging) (wire.List[wire.Task], error) {
	rows, next, err := listed(ctx, q, plan, store.AllFields, positionInColumn, filter, paging)
	return wire.List[wire.Task]{Items: store.Tasks(rows), Next: next}, err
}

// listed returns some fields of a page of the tasks that pass a filter, and the next page's cursor.
func listed[T db.Sized](
	ctx context.Context, q db.Querier, plan journal.Plan, fields string, positionOf func(T) position, filter wire.TaskFilter, paging wire.Paging,
) (rows []T, next string, err error) {
	if err := checkMilestone(q.With(ctx), plan.ID, filter.Milestone); err != nil {
		return nil, "", err
	}
	if filter.Sort != "" {
		return sorted[T](ctx, q, plan, fields, filter, paging)
	}
	var from position
	limit, err := pager.Read(paging, &from)
	if err != nil {
		return nil, "", err
	}
	if filter.Status != "" {
		column, err := plan.Columns.Find("status", filter.Status)
		if err != nil {
			return nil, "", err
		}
		if paging.Cursor != "" && from.ColumnID != column.ID {
			return nil, "", pager.BadCursor()
		}
		from.ColumnID = column.ID
	}
	where, err := conditionsOf(filter)
	if err != nil {
		return nil, "", err
	}
	where.add(`t.plan_id = ?`, plan.ID)
	order := `t.number`
	if from.ColumnID == "" {
		where.add(`t.number > ?`, from.Number)
	} else {
		where.add(`t.column_id = ? AND (t.rank, t.number) > (?, ?)`, from.ColumnID, from.Rank, from.Number)
		order = `t.rank, t.number`
	}
	query := fmt.Sprintf(`SELECT %s FROM tasks t WHERE %s ORDER BY %s LIMIT $%d`, fields, where.sql(), order, len(where.args)+1)
	rows, more, err := db.SelectPage[T](ctx, q, db.Page{Rows: limit, Bytes: pager.MaxBytes}, query, append(where.args, limit+1)...)
	if !more {
		return rows, "", fault.While("listing tasks", err)
	}
	last := positionOf(rows[len(rows)-1])
	if last.ColumnID = from.ColumnID; from.ColumnID == "" {
		last = position{Number: last.Number}
	}
	return rows, pager.Cursor(last), nil
}

// Standing returns a page of a plan's unarchived tasks that are in any of the states, by number, without
// their descriptions and metadata.
func (s *Service) Standing(ctx context.Context, by auth.Actor, planID string, states []wire.State, paging wire.Paging) (list wire.List[wire.Task], err error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return list, err
	}
	var after int32
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	rows, more, err := db.SelectPage[store.TaskRow](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes}, `
		SELECT `+store.BriefFields+` FROM tasks t
		WHERE t.plan_id = $1 AND t.number > $2 AND t.state = ANY ($3) AND NOT t.archived
		ORDER BY t.number
		LIMIT $4`, planID, after, states, limit+1)
	return pager.ListOf(rows, more, store.TaskRow.Task, func(r store.TaskRow) int { return r.Number }), fault.While("listing the tasks that wait", err)
}

// columnPage returns the unarchived tasks of a column that follow a position.
func columnPage[T db.Sized](ctx context.Context, q db.Querier, fields string, from position, page db.Page) ([]T, bool, error) {
	return db.SelectPage[T](ctx, q, page, `
		SELECT `+fields+` FROM tasks t
		WHERE t.column_id = $1 AND NOT t.archived AND (t.rank, t.number) > ($2, $3)
		ORDER BY t.rank, t.number
		LIMIT $4`, from.ColumnID, from.Rank, from.Number, page.Rows+1)
}

// Board returns a plan with the first tasks of each column. q must be the snapshot that the plan was
// read in. The tasks take about page.Bytes at most, and it returns how many they took.
func Board(ctx context.Context, q db.Querier, plan journal.Plan, page db.Page) (_ wire.Board, bytes int, err error) {
	snapshot := wire.Board{Plan: plan.Wire(), Seq: plan.Seq}
	page.Bytes /= len(plan.Columns)
	for _, column := range plan.Columns {
		var rows []store.TaskRow
		var more bool
		if plan.Counts[column.ID] > 0 {
			if rows, more, err = columnPage[store.TaskRow](ctx, q, store.AllFields, position{ColumnID: column.ID}, page); err != nil {
				return snapshot, 0, fault.While("reading a column's tasks", err)
			}
		}
		for _, r := range rows {
			bytes += r.Size()
		}
		list := pager.ListOf(rows, more, store.TaskRow.Task, positionInColumn)
		snapshot.Columns = append(snapshot.Columns, wire.BoardColumn{
			Column: column, Count: plan.Counts[column.ID], Tasks: list.Items, Next: list.Next,
		})
	}
	return snapshot, bytes, nil
}

// checkMilestone refuses a filter that names no milestone of the plan, since its empty list would pass for an answer.
func checkMilestone(q db.Reader, planID, ref string) error {
	if ref == "" || ref == None {
		return nil
	}
	all, err := store.Milestones(q, planID)
	if err == nil {
		_, err = all.Find("milestone", ref)
	}
	return err
}
