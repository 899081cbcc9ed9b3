// Package ui is the browser's door: pages, the fragments that scripts fetch, and the board's socket.
// Every form works as a plain POST. A script's request carries HX-Request, and gets a fragment back.
//
// Each area has a package here and one of the same name in views, which its handlers import as views.
package ui

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/handlers/live"
	"github.com/planboard-dev/planboard/handlers/ui/agents"
	"github.com/planboard-dev/planboard/handlers/ui/charts"
	"github.com/planboard-dev/planboard/handlers/ui/costs"
	"github.com/planboard-dev/planboard/handlers/ui/documents"
	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/handlers/ui/inbox"
	"github.com/planboard-dev/planboard/handlers/ui/kanban"
	"github.com/planboard-dev/planboard/handlers/ui/milestones"
	"github.com/planboard-dev/planboard/handlers/ui/outlook"
	"github.com/planboard-dev/planboard/handlers/ui/panel"
	"github.com/planboard-dev/planboard/handlers/ui/people"
	"github.com/planboard-dev/planboard/handlers/ui/planner"
	"github.com/planboard-dev/planboard/handlers/ui/plans"
	"github.com/planboard-dev/planboard/handlers/ui/recurring"
	"github.com/planboard-dev/planboard/handlers/ui/review"
	"github.com/planboard-dev/planboard/handlers/ui/search"
	"github.com/planboard-dev/planboard/handlers/ui/settings"
	"github.com/planboard-dev/planboard/handlers/ui/signin"
	"github.com/planboard-dev/planboard/handlers/ui/tokens"
	"github.com/planboard-dev/planboard/handlers/ui/triage"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/static"
)

// ImportPath takes a larger form than any other route, and bounds it by itself.
const ImportPath = plans.ImportPath

// New returns every page and fragment, and the static files.
func New(a *app.App, g *gate.Gate, s *live.Sockets) http.Handler {
	d := door.Door{App: a, Gate: g, Sockets: s}
	r := chi.NewRouter()
	r.NotFound(d.Open(notFound(d)))
	r.MethodNotAllowed(d.Open(notFound(d)))
	r.Get("/static/*", d.Open(serveStatic))
	// Where these are served decides which pages belong to the app.
	r.Get("/manifest.json", serveStable("manifest.json"))
	r.Get("/serviceworker.js", serveStable("js/serviceworker.js"))

	agents.Mount(r, d)
	charts.Mount(r, d)
	costs.Mount(r, d)
	documents.Mount(r, d)
	inbox.Mount(r, d)
	kanban.Mount(r, d)
	outlook.Mount(r, d)
	milestones.Mount(r, d)
	panel.Mount(r, d)
	people.Mount(r, d)
	planner.Mount(r, d)
	plans.Mount(r, d)
	recurring.Mount(r, d)
	review.Mount(r, d)
	search.Mount(r, d)
	settings.Mount(r, d)
	signin.Mount(r, d)
	tokens.Mount(r, d)
	triage.Mount(r, d)
	return r
}

func serveStatic(w http.ResponseWriter, r *door.Request) error {
	if !static.Serve(w, r.Request, r.Param("*")) {
		return fault.NotFound("file")
	}
	return nil
}

func serveStable(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { static.ServeStable(w, r, name) }
}

func notFound(d door.Door) door.Handler {
	return func(_ http.ResponseWriter, r *door.Request) error {
		_ = d.Identify(r) // only for the top bar
		return fault.NotFound("page")
	}
}
