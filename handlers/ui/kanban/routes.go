// Package kanban serves a plan's board, list and replay, the board's socket, and the edits made from them.
package kanban

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/plans/{id}", h.Closed(h.showBoard))
	r.Get("/plans/{id}/board", h.Closed(h.refreshBoard))
	r.Get("/plans/{id}/cap", h.Closed(h.showCap))
	r.Get("/plans/{id}/cards", h.Closed(h.showMoreCards))
	r.Get("/plans/{id}/matching", h.Closed(h.showMatching))
	r.Get("/plans/{id}/live", h.Closed(h.followBoard))
	r.Get("/plans/{id}/archived", h.Closed(h.listArchivedCards))
	r.Get("/plans/{id}/list", h.Closed(h.showList))
	r.Get("/plans/{id}/replay", h.Closed(h.showReplay))
	r.Post("/plans/{id}/visit", h.Closed(h.recordVisit))

	r.Get("/plans/{id}/reading", h.Closed(h.showReading))
	r.Post("/plans/{id}/tasks", h.Closed(h.quickAdd))
	r.Post("/tasks/{id}/move", h.Closed(h.moveTask))
	r.Post("/plans/{id}/tasks/edit", h.Closed(h.editCards))
	r.Post("/plans/{id}/undo", h.Closed(h.undo))

	r.Post("/plans/{id}/views", h.Closed(h.saveView))
	r.Post("/plans/{id}/views/{view}/delete", h.Closed(h.deleteView))
}
