// Package inbox serves what needs the reader, and their answers.
package inbox

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/inbox", h.Closed(h.showInbox))
	r.Post("/inbox", h.Closed(h.settle))
}
