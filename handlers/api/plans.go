package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

// InPlan is the path of a route under one plan. Huma reads only exported types that are embedded.
type InPlan struct {
	ID string `path:"id" doc:"The plan's id."`
}

type planAnswer = answer[wire.Plan]

func (d *door) planRoutes() {
	s, plans := section{d, "Plans"}, d.app.Plans

	handleBody(s, spec{"POST /plans", "createPlan", "Make a plan", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, _ *none, in wire.NewPlan) (*planAnswer, error) {
			return reply(plans.Create(ctx, by, in))
		})

	type listParams struct {
		Archived wire.Archived `query:"archived" default:"false"`
		wire.Paging
	}
	handle(s, spec{"GET /plans", "listPlans", "List plans, oldest first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *listParams) (*answer[wire.List[wire.Plan]], error) {
			return reply(plans.List(ctx, by, p.Archived, p.Paging))
		})

	handle(s, spec{"GET /plans/{id}", "getPlan", "Read a plan", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan) (*planAnswer, error) {
			return reply(plans.Get(ctx, by, p.ID))
		})

	handleBody(s, spec{"PATCH /plans/{id}", "updatePlan", "Edit a plan, or replace its columns", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.PlanPatch) (*planAnswer, error) {
			return reply(plans.Update(ctx, by, p.ID, in))
		})

	handle(s, spec{"DELETE /plans/{id}", "archivePlan", "Archive a plan", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan) (*planAnswer, error) {
			return reply(plans.Archive(ctx, by, p.ID))
		})

	handle(s, spec{"POST /plans/{id}/restore", "restorePlan", "Restore an archived plan", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan) (*planAnswer, error) {
			return reply(plans.Restore(ctx, by, p.ID))
		})

	type boardParams struct {
		InPlan
		Limit int `query:"limit" default:"100" minimum:"1" maximum:"1000" doc:"How many tasks of each column at most."`
	}
	handle(s, spec{"GET /plans/{id}/board", "getBoard", "Read a board, as of one seq", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *boardParams) (*answer[wire.Board], error) {
			return reply(plans.Board(ctx, by, p.ID, p.Limit))
		})

	handle(s, spec{"GET /boards", "listBoards", "Read every board; the limit is for each column", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *wire.Paging) (*answer[wire.List[wire.Board]], error) {
			return reply(plans.Boards(ctx, by, *p))
		})
}
