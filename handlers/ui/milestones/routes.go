// Package milestones serves the list of a plan's milestones, and the page of each.
package milestones

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/plans/{id}/milestones", h.Closed(h.list))
	r.Post("/plans/{id}/milestones", h.Closed(h.create))
	r.Get("/plans/{id}/milestones/{milestone}", h.Closed(h.show))
	r.Post("/plans/{id}/milestones/{milestone}", h.Closed(h.update))
	r.Post("/plans/{id}/milestones/{milestone}/close", h.Closed(h.close))
	r.Post("/plans/{id}/milestones/{milestone}/reopen", h.Closed(h.reopen))
	r.Post("/plans/{id}/milestones/{milestone}/delete", h.Closed(h.delete))
}
