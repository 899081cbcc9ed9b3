// Package triage serves a plan's backlog one card after another, and what is decided of each.
package triage

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/plans/{id}/triage", h.Closed(h.show))
	r.Post("/plans/{id}/triage", h.Closed(h.settle))
}
