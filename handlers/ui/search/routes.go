// Package search serves cards from across plans: a search, and those assigned to the reader.
package search

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/search", h.Closed(h.showSearch))
	r.Get("/my-cards", h.Closed(h.showMyCards))
}
