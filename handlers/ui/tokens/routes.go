// Package tokens serves the page on which tokens are made and revoked.
package tokens

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/tokens", h.Closed(h.listTokens))
	r.Post("/tokens", h.Closed(h.createToken))
	r.Post("/tokens/{id}/revoke", h.Closed(h.revokeToken))
}
