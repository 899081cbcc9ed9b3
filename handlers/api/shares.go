package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) shareRoutes() {
	s, shares := section{d, "Shares"}, d.app.Shares

	handleBody(s, spec{"POST /plans/{id}/shares", "createShare", "Make a read-only live view that needs no sign-in", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.NewShare) (*answer[wire.Share], error) {
			return reply(shares.Create(ctx, by, d.site(ctx), p.ID, in))
		})

	type planPage struct {
		InPlan
		wire.Paging
	}
	handle(s, spec{"GET /plans/{id}/shares", "listShares", "List the shares that cover a plan", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *planPage) (*answer[wire.List[wire.Share]], error) {
			return reply(shares.List(ctx, by, p.ID, p.Paging))
		})

	handleBody(s, spec{"PATCH /shares/{id}", "updateShare", "Change what a share shows, and keep its link", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *ByID, in wire.SharePatch) (*answer[wire.Share], error) {
			return reply(shares.Update(ctx, by, p.ID, in))
		})

	handle(s, spec{"DELETE /shares/{id}", "revokeShare", "Revoke a share, and close its sockets", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *ByID) (*none, error) {
			return &none{}, shares.Revoke(ctx, by, p.ID)
		})
}

func (d *door) chartRoutes() {
	s, charts := section{d, "Charts"}, d.app.Charts

	type chartParams struct {
		InPlan
		Days int `query:"days" default:"30" minimum:"1" maximum:"366" doc:"How many UTC days, with today."`
	}
	handle(s, spec{"GET /plans/{id}/charts", "getCharts", "Read a plan's flow, throughput, cycle time, ageing work and agents", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *chartParams) (*answer[wire.Charts], error) {
			return reply(charts.Read(ctx, by, p.ID, p.Days, wire.ShareFilter{}))
		})

	handle(s, spec{"GET /overview", "getOverview", "List where each plan's tasks stand", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *wire.Paging) (*answer[wire.List[wire.PlanSummary]], error) {
			return reply(charts.Overview(ctx, by, *p))
		})
}
