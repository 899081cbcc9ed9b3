// Package plans serves the list of plans, and makes, copies, imports and archives them.
package plans

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/", h.Closed(h.listPlans))
	r.Get("/plans", h.Closed(h.listPlans))
	r.Post("/plans", h.Closed(h.createPlan))
	r.Get("/plans/new", h.Closed(h.showNewPlan))
	r.Get("/plans/archived", h.Closed(h.listArchivedPlans))
	r.Post("/plans/{id}/archive", h.Closed(h.archivePlan))
	r.Post("/plans/{id}/restore", h.Closed(h.restorePlan))
	r.Get("/plans/{id}/copy", h.Closed(h.showCopyPlan))
	r.Post("/plans/{id}/copy", h.Closed(h.copyPlan))

	r.Get(ImportPath, h.Closed(h.showImport))
	r.Post(ImportPath, h.Closed(h.importFile))
	r.Get("/plans/{id}/imports/{import}/undo", h.Closed(h.showUndoImport))
	r.Post("/plans/{id}/imports/{import}/undo", h.Closed(h.undoImport))
}
