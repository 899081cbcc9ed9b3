// Package planner serves a plan's planner, with its previews and its team.
package planner

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/views/kit"
	views "github.com/planboard-dev/planboard/views/planner"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	for _, view := range []views.Tab{views.TabTimeline, views.TabGraph, views.TabTeam, views.TabMessages} {
		r.Get(plannerRoot+string(view), h.Closed(func(w http.ResponseWriter, r *door.Request) error {
			return h.renderPlanner(w, r, http.StatusOK, view, kit.Refusal{})
		}))
	}
	for path, ask := range map[string]asker{"/allocate": handlers.askAllocation, "/schedule": handlers.askSchedule, "/resolve": handlers.askResolution} {
		r.Get(plannerRoot+path, h.Closed(h.preview(ask)))
		r.Post(plannerRoot+path, h.Closed(h.applyPreview(path, ask)))
	}
	r.Post(plannerRoot+"/team", h.Closed(h.saveTeammate))
	r.Post(plannerRoot+"/resources", h.Closed(h.saveResource))
	r.Post(plannerRoot+"/pace", h.Closed(h.savePace))
	r.Post(plannerRoot+"/messages", h.Closed(h.sendMessage))
	r.Post(plannerRoot+"/merge", h.Closed(h.mergeDocs))
}
