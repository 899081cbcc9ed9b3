package costs

import (
	"cmp"
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/costs"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) showCosts(w http.ResponseWriter, r *door.Request) (err error) {
	report := views.Report{Query: wire.CostQuery{By: cmp.Or(wire.CostGrouping(r.Query("by")), wire.CostsByTask), Since: r.Query("since")}}
	if report.Plan, err = h.App.Plans.Get(r.Context(), r.By, r.ID()); err != nil {
		return err
	}
	if report.Costs, err = h.App.Costs.List(r.Context(), r.By, r.ID(), report.Query, r.Paging()); err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Page(report))
}
