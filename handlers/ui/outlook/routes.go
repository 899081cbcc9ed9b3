// Package outlook serves a plan's outlook, its record and its calendar.
package outlook

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/plans/{id}/outlook", h.Closed(h.showOutlook))
	r.Get("/plans/{id}/outlook/record", h.Closed(h.showRecord))
	r.Get("/plans/{id}/calendar", h.Closed(h.showCalendar))
	r.Post("/plans/{id}/calendar", h.Closed(h.saveCalendar))
}
