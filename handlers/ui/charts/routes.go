// Package charts serves a plan's charts, and the overview of all plans.
package charts

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/overview", h.Closed(h.showOverview))
	r.Get("/plans/{id}/charts", h.Closed(h.showCharts))
}
