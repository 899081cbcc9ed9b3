package charts

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/charts"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) showCharts(w http.ResponseWriter, r *door.Request) error {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	days, err := door.ReadWholeNumber("days", r.Query("days"))
	if err != nil {
		return err
	}
	charts, err := h.App.Charts.Read(r.Context(), r.By, plan.ID, days, wire.ShareFilter{})
	if err != nil {
		return err
	}
	if r.FromScript() {
		return door.Render(w, r, http.StatusOK, views.Region(plan.ID, charts))
	}
	return door.Render(w, r, http.StatusOK, views.Page(plan, charts))
}

func (h handlers) showOverview(w http.ResponseWriter, r *door.Request) error {
	plans, err := h.App.Charts.Overview(r.Context(), r.By, r.Paging())
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Overview(plans))
}
