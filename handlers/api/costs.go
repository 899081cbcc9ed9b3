package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) costRoutes() {
	s, costs := section{d, "Costs"}, d.app.Costs

	type costsPage struct {
		InPlan
		wire.CostQuery
		wire.Paging
	}
	handle(s, spec{"GET /plans/{id}/costs", "listCosts", "Total what a plan's runs have cost", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *costsPage) (*answer[wire.Costs], error) {
			return reply(costs.List(ctx, by, p.ID, p.CostQuery, p.Paging))
		})

	register(s, s.operation(spec{"GET /plans/{id}/costs.csv", "exportCosts", "Download those totals for a spreadsheet", http.StatusOK}), d.exportCosts)
	s.lastAdded().Responses["200"].Content = fileContent()

	handle(s, spec{"GET /tasks/{id}/cost", "getTaskCost", "Total what a task's runs have cost", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *ByID) (*answer[wire.Cost], error) {
			return reply(costs.OfTask(ctx, by, p.ID))
		})

	handle(s, spec{"GET /prices", "listPrices", "List the prices by which runs are estimated", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *wire.Paging) (*answer[wire.List[wire.Price]], error) {
			return reply(costs.Prices(ctx, by, *p))
		})

	type priceParams struct {
		Model string `path:"model" doc:"The model's name, as runs report it. Write a / in it as %2F."`
	}
	handleBody(s, spec{"PUT /prices/{model}", "setPrice", "Set a model's price, for earlier runs too", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *priceParams, in wire.PriceFields) (*answer[wire.Price], error) {
			return reply(costs.SetPrice(ctx, by, p.Model, in))
		})

	handle(s, spec{"DELETE /prices/{model}", "removePrice", "Forget a model's price, and the estimates made by it", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *priceParams) (*none, error) {
			return &none{}, costs.RemovePrice(ctx, by, p.Model)
		})
}

type costsParams struct {
	InPlan
	wire.CostQuery
}

func (d *door) exportCosts(ctx context.Context, x *exchange, p *costsParams) (*huma.StreamResponse, error) {
	file, err := d.app.Costs.CSV(ctx, x.by, p.ID, p.CostQuery)
	if err != nil {
		return nil, err
	}
	x.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	x.w.Header().Set("Content-Disposition", "attachment; filename=costs-by-"+string(cmp.Or(p.By, wire.CostsByTask))+".csv")
	out := &patientWriter{w: x.w}
	_, err = out.Write(file)
	return d.endDownload(x, out, err)
}
