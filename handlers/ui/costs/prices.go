package costs

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/costs"
	views "github.com/planboard-dev/planboard/views/costs"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) showPrices(w http.ResponseWriter, r *door.Request) error {
	return h.renderPrices(w, r, http.StatusOK, views.Table{Model: r.Query("model"), Saved: r.Query("saved") != ""})
}

func (h handlers) setPrice(w http.ResponseWriter, r *door.Request) error {
	var in wire.PriceFields
	err := cmp.Or(
		door.ReadEdited(r, "input_usd", door.ReadDecimal, &in.InputUSD),
		door.ReadEdited(r, "output_usd", door.ReadDecimal, &in.OutputUSD),
		door.ReadEdited(r, "cached_usd", door.ReadDecimal, &in.CachedUSD),
	)
	if err == nil {
		_, err = h.App.Costs.SetPrice(r.Context(), r.By, strings.TrimSpace(r.Text("model")), in)
	}
	if err != nil {
		refusal, status := h.Refuse(w, r, "", err)
		return h.renderPrices(w, r, status, views.Table{Refusal: refusal})
	}
	return h.Redirect(w, "/prices?saved=1")
}

func (h handlers) removePrice(w http.ResponseWriter, r *door.Request) error {
	if err := h.App.Costs.RemovePrice(r.Context(), r.By, r.Text("removed")); err != nil {
		return err
	}
	return h.Redirect(w, "/prices")
}

func (h handlers) renderPrices(w http.ResponseWriter, r *door.Request, status int, table views.Table) (err error) {
	if table.Unpriced, err = h.App.Costs.UnpricedModels(r.Context(), r.By); err != nil {
		return err
	}
	prices, err := h.App.Costs.Prices(r.Context(), r.By, wire.Paging{Limit: costs.MaxPrices})
	if err != nil {
		return err
	}
	table.Prices = prices.Items
	return door.Render(w, r, status, views.Prices(table))
}
