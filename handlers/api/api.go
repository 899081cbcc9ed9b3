// Package api is the JSON door, under /api/v1. Each route decodes, calls one operation, and encodes.
package api

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/handlers/live"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/fault"
)

// Root is where the API is mounted.
const Root = "/api/v1"

const (
	jsonType   = "application/json"
	opaqueType = "application/octet-stream"
)

var methods = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}

type door struct {
	app     *app.App
	gate    *gate.Gate
	sockets *live.Sockets
	huma    huma.API
	// operations are the routes in the order that they were added, which the OpenAPI document does not keep.
	operations []*huma.Operation
	// takesFile has the paths of the routes that read their own body, as it arrives.
	takesFile map[string]bool
}

// New returns the API's handler, to be mounted at Root.
func New(a *app.App, g *gate.Gate, sockets *live.Sockets) http.Handler {
	router := chi.NewRouter()
	d := &door{app: a, gate: g, sockets: sockets, takesFile: map[string]bool{}}
	d.huma = humachi.New(router.With(d.admit), config(g.Prefix()+Root))
	d.huma.OpenAPI().OnAddOperation = []huma.AddOpFunc{func(_ *huma.OpenAPI, op *huma.Operation) { d.operations = append(d.operations, op) }}
	d.planRoutes()
	d.columnRoutes()
	d.milestoneRoutes()
	d.taskRoutes()
	d.editingRoutes()
	d.commentRoutes()
	d.attachmentRoutes()
	d.findingRoutes()
	d.notifyRoutes()
	d.eventRoutes()
	d.runRoutes()
	d.reviewRoutes()
	d.diffRoutes()
	d.documentRoutes()
	d.featureRoutes()
	d.agentRoutes()
	d.chartRoutes()
	d.costRoutes()
	d.shareRoutes()
	d.plannerRoutes()
	d.messageRoutes()
	d.webhookRoutes()
	d.intakeRoutes()
	d.recurringRoutes()
	d.forgeRoutes()
	d.importRoutes()
	d.tokenRoutes()
	d.peopleRoutes()
	refineSchemas(d.huma.OpenAPI())

	router.Get("/openapi.json", d.openAPI)
	router.Get("/docs", d.docs)
	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		missing := fault.NotFound("route")
		missing.Detail = "no such route; " + g.URL(r, Root+"/docs") + " lists them"
		g.Fail(w, r, missing)
	})
	router.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) {
		allowed := strings.Join(slices.DeleteFunc(slices.Clone(methods), func(method string) bool {
			return !router.Match(chi.NewRouteContext(), method, strings.TrimPrefix(r.URL.Path, Root))
		}), ", ")
		gate.WrongMethod(w, allowed)
	})
	return router
}

func (d *door) openAPI(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", jsonType)
	_ = json.NewEncoder(w).Encode(d.huma.OpenAPI()) // fails only if the caller has gone
}
