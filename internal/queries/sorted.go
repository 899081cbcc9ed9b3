package queries

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// Sorts lists what a list of tasks can be sorted by.
var Sorts = []string{"number", "title", "status", "assignee", "priority", "due", "updated_at"}

// sorted returns a page of the tasks that pass a filter, in the order that it names, and the next page's cursor.
func sorted[T db.Sized](ctx context.Context, q db.Querier, plan journal.Plan, fields string, filter wire.TaskFilter, paging wire.Paging) (rows []T, next string, err error) {
	var from position
	limit, pagingErr := pager.Read(paging, &from)
	where, err := conditionsOf(filter)
	key, reversed := strings.CutPrefix(cmp.Or(filter.Sort, "number"), "-")
	if err := cmp.Or(pagingErr, err, input.CheckChoice("sort", key, Sorts)); err != nil {
		return nil, "", err
	}
	where.add(`t.plan_id = ?`, plan.ID)
	if filter.Status != "" {
		column, err := plan.Columns.Find("status", filter.Status)
		if err != nil {
			return nil, "", err
		}
		where.add(`t.column_id = ?`, column.ID)
	}
	order := "t." + key
	switch key {
	case "title", "assignee":
		order = `nullif(lower(` + order + `), '')`
	case "status":
		var ids []string
		for _, column := range plan.Columns {
			ids = append(ids, column.ID)
		}
		where.args = append(where.args, ids)
		order = fmt.Sprintf(`(array_position($%d::text[], t.column_id), t.rank)`, len(where.args))
	}
	if reversed {
		order += " DESC"
	}
	// The inner query sorts ids alone, so that the rest is worked out only for the page.
	rows, more, err := db.SelectPage[T](ctx, q, db.Page{Rows: limit, Bytes: pager.MaxBytes}, fmt.Sprintf(`
		SELECT %s FROM unnest(ARRAY(SELECT t.id FROM tasks t WHERE %s ORDER BY %s NULLS LAST, t.number LIMIT $%d OFFSET $%d))
		    WITH ORDINALITY AS page (id, place)
		JOIN tasks t USING (id) ORDER BY place`, fields, where.sql(), order, len(where.args)+1, len(where.args)+2),
		append(where.args, limit+1, max(from.Offset, 0))...)
	if more {
		next = pager.Cursor(position{Offset: from.Offset + int32(len(rows))})
	}
	return rows, next, fault.While("sorting tasks", err)
}

// SortedCards returns a page of the cards that pass a filter, in View.Cards, and the cursor of the next.
func (s *Service) SortedCards(ctx context.Context, by auth.Actor, planID string, filter wire.TaskFilter, paging wire.Paging) (view View, next string, err error) {
	view, err = s.view(ctx, by, planID, func(q db.Querier, view *View) (err error) {
		var rows []cardRow
		rows, next, err = sorted[cardRow](ctx, q, view.Plan, cardFields, filter, paging)
		view.Cards = pager.ListOf(rows, false, cardRow.card, cardRow.position).Items
		return err
	})
	return view, next, err
}

// Facets are the values that a filter can offer.
type Facets struct {
	Assignees  pq.StringArray `db:"assignees"`
	Labels     pq.StringArray `db:"labels"`
	Priorities pq.Int64Array  `db:"priorities"`
}

// Facets returns the values in a plan's newest 1,000 cards, so that its cost does not grow with the plan.
func (s *Service) Facets(ctx context.Context, by auth.Actor, planID string) (facets Facets, err error) {
	if err := by.Can(wire.RoleViewer, planID); err != nil {
		return facets, err
	}
	_, err = s.db.Find(ctx, &facets, `
		WITH newest AS (
			SELECT assignee, labels, priority FROM tasks WHERE plan_id = $1 AND NOT archived ORDER BY number DESC LIMIT 1000)
		SELECT ARRAY(SELECT DISTINCT assignee FROM newest WHERE assignee <> '' ORDER BY 1 LIMIT 200) AS assignees,
		       ARRAY(SELECT DISTINCT unnest(labels) FROM newest ORDER BY 1 LIMIT 200) AS labels,
		       ARRAY(SELECT DISTINCT priority FROM newest ORDER BY 1 DESC LIMIT 20) AS priorities`, planID)
	return facets, fault.While("reading the values for filters", err)
}
