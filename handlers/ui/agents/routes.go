// Package agents serves the list of agents, the page that connects one, and the digest of their work.
package agents

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/agents", h.Closed(h.listAgents))
	r.Get("/agents/{name}", h.Closed(h.showAgent))
	r.Post("/agents/{name}", h.Closed(h.instruct))

	r.Get("/connect", h.Closed(h.chooseConnection))
	r.Get("/plans/{id}/connect", h.Closed(h.showConnect))
	r.Post("/plans/{id}/connect", h.Closed(h.connectAgent))
	r.Get("/tokens/{id}/first-call", h.Closed(h.showFirstCall))

	r.Post("/plans/{id}/retry", h.Closed(h.retryTasks))
	r.Get("/plans/{id}/digest", h.Closed(h.showDigest))
}
