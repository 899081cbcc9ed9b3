package queries

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Brief returns a task without its description and metadata.
func (s *Service) Brief(ctx context.Context, by auth.Actor, id string) (task wire.Task, err error) {
	var found []wire.Task
	if ident.Valid(id) {
		if found, err = store.Select(s.db.With(ctx), store.BriefFields, `t.id = $1`, id); err != nil {
			return task, err
		}
	}
	if len(found) == 0 || !by.Sees(found[0].PlanID) {
		return task, fault.NotFound("task")
	}
	return found[0], nil
}

// Archived returns a page of a plan's archived tasks, by number, without their descriptions and metadata.
func (s *Service) Archived(ctx context.Context, by auth.Actor, planID string, paging wire.Paging) (list wire.List[wire.Task], err error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return list, err
	}
	var after int32
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	rows, more, err := db.SelectPage[store.TaskRow](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes}, `
		SELECT `+store.BriefFields+` FROM tasks t WHERE t.plan_id = $1 AND t.number > $2 AND t.archived ORDER BY t.number LIMIT $3`, planID, after, limit+1)
	return pager.ListOf(rows, more, store.TaskRow.Task, func(r store.TaskRow) int { return r.Number }), fault.While("listing archived tasks", err)
}
