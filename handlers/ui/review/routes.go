// Package review serves the pages on which work is reviewed: one task's, or a whole feature's.
package review

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/tasks/{id}/review", h.Closed(h.showPage))
	r.Get("/tasks/{id}/review/state", h.Closed(h.showState))
	r.Get("/tasks/{id}/review/file", h.Closed(h.showFile))
	r.Get("/runs/{id}/diff", h.Closed(h.showRun))
	for _, feature := range []string{"/tasks/{id}/feature", "/plans/{id}/docs/{name}/feature"} {
		r.Get(feature, h.Closed(h.showFeature))
		r.Post(feature, h.Closed(h.actOnFeature))
	}

	r.Post("/tasks/{id}/review", h.Closed(h.giveVerdict))
	r.Post("/tasks/{id}/review/viewed", h.Closed(h.markViewed))
	r.Post("/tasks/{id}/review/places", h.Closed(h.followPlaces))
	r.Post("/threads/{id}/replies", h.Closed(h.reply))
	r.Post("/threads/{id}/resolve", h.Closed(h.resolve))
}

func pageOf(taskID string) string { return "/tasks/" + taskID + "/review" }
