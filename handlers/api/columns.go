package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

// InColumn is the path of a route under one column.
type InColumn struct {
	InPlan
	Column string `path:"column" doc:"The column's id or name."`
}

func (d *door) columnRoutes() {
	s, plans := section{d, "Columns"}, d.app.Plans

	handleBody(s, spec{"POST /plans/{id}/columns", "addColumn", "Add a column", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.NewColumn) (*planAnswer, error) {
			return reply(plans.AddColumn(ctx, by, p.ID, in))
		})

	handleBody(s, spec{"PATCH /plans/{id}/columns/{column}", "updateColumn", "Rename, edit or move a column", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InColumn, in wire.ColumnPatch) (*planAnswer, error) {
			return reply(plans.UpdateColumn(ctx, by, p.ID, p.Column, in))
		})

	type removeParams struct {
		InColumn
		MoveTo string `query:"move_to" doc:"The column that takes its tasks. Required if it has any."`
	}
	handle(s, spec{"DELETE /plans/{id}/columns/{column}", "removeColumn", "Remove a column", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *removeParams) (*planAnswer, error) {
			return reply(plans.RemoveColumn(ctx, by, p.ID, p.Column, p.MoveTo))
		})
}
