// Package documents serves a plan's documents, with their editor, history and review.
package documents

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	const doc = "/plans/{id}/docs/{name}"
	r.Get("/plans/{id}/docs", h.Closed(h.listDocs))
	r.Get("/plans/{id}/new-doc", h.Closed(h.showNewDoc))
	r.Post("/plans/{id}/new-doc", h.Closed(h.saveDoc))
	r.Post("/plans/{id}/preview-doc", h.Closed(h.previewDoc))
	r.Get("/plans/{id}/break-down", h.Closed(h.showBreakDown))
	r.Post("/plans/{id}/break-down", h.Closed(h.breakDown))
	r.Get(doc, h.Closed(h.showDoc))
	r.Get(doc+"/edit", h.Closed(h.editDoc))
	r.Post(doc+"/edit", h.Closed(h.saveDoc))
	r.Get(doc+"/history", h.Closed(h.showDocHistory))
	r.Get(doc+"/revisions/{revision}", h.Closed(h.showRevision))
	r.Post(doc+"/delete", h.Closed(h.deleteDoc))
	r.Post(doc+"/restore", h.Closed(h.restoreDoc))
	r.Post(doc+"/request-review", h.Closed(h.requestDocReview))
	r.Post(doc+"/request-changes", h.Closed(h.requestDocChanges))
	r.Get(doc+"/approve", h.Closed(h.showApproval))
	r.Post(doc+"/approve", h.Closed(h.approveDoc))
}
