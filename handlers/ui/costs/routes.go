// Package costs serves a plan's costs, and the server's prices.
package costs

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/plans/{id}/costs", h.Closed(h.showCosts))

	r.Get("/prices", h.Closed(h.showPrices))
	r.Post("/prices", h.Closed(h.setPrice))
	r.Post("/prices/remove", h.Closed(h.removePrice))
}
