// Package ui is the browser's door: pages, the fragments that scripts fetch, and the board's socket.
// Every form works as a plain POST. A script's request carries HX-Request, and gets a fragment back.
package ui

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/handlers/live"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/static"
	"github.com/planboard-dev/planboard/views"
)

type door struct {
	app     *app.App
	gate    *gate.Gate
	sockets *live.Sockets
}

// New returns every page and fragment, and the static files.
func New(a *app.App, g *gate.Gate, s *live.Sockets) http.Handler {
	d := door{app: a, gate: g, sockets: s}
	r := chi.NewRouter()
	r.NotFound(d.open(d.notFound))
	r.MethodNotAllowed(d.open(d.notFound))
	r.Get("/static/*", d.open(d.serveStatic))

	r.Get("/setup", d.open(d.showSetup))
	r.Post("/setup", d.open(d.setUp))
	r.Get("/signin", d.open(d.showSignIn))
	r.Post("/signin", d.open(d.signIn))
	r.Post("/signout", d.closed(d.signOut))

	r.Get("/", d.closed(d.listPlans))
	r.Get("/plans", d.closed(d.listPlans))
	r.Post("/plans", d.closed(d.createPlan))
	r.Get("/plans/new", d.closed(d.showNewPlan))
	r.Get("/plans/archived", d.closed(d.listArchivedPlans))

	r.Get("/plans/{id}", d.closed(d.showBoard))
	r.Get("/plans/{id}/board", d.closed(d.refreshBoard))
	r.Get("/plans/{id}/cards", d.closed(d.showMoreCards))
	r.Get("/plans/{id}/live", d.closed(d.followBoard))
	r.Get("/plans/{id}/archived", d.closed(d.listArchivedCards))
	r.Post("/plans/{id}/tasks", d.closed(d.quickAdd))

	r.Get("/plans/{id}/settings", d.closed(d.showSettings))
	r.Post("/plans/{id}/settings", d.closed(d.updatePlan))
	r.Post("/plans/{id}/policy", d.closed(d.updatePolicy))
	r.Post("/plans/{id}/workflow", d.closed(d.updateWorkflow))
	r.Post("/plans/{id}/pause", d.closed(d.pausePlan))
	r.Post("/plans/{id}/resume", d.closed(d.resumePlan))
	r.Post("/plans/{id}/archive", d.closed(d.archivePlan))
	r.Post("/plans/{id}/restore", d.closed(d.restorePlan))
	r.Post("/plans/{id}/columns", d.closed(d.addColumn))
	r.Post("/plans/{id}/columns/{column}", d.closed(d.updateColumn))
	r.Post("/plans/{id}/columns/{column}/move", d.closed(d.moveColumn))
	r.Post("/plans/{id}/columns/{column}/remove", d.closed(d.removeColumn))

	d.docRoutes(r)
	d.importRoutes(r)
	d.plannerRoutes(r)
	d.everydayRoutes(r)

	r.Get("/tasks/{id}", d.closed(d.showTask))
	r.Get("/tasks/{id}/panel", d.closed(d.showPanel))
	r.Get("/tasks/{id}/matches", d.closed(d.showMatches))
	r.Post("/tasks/{id}", d.closed(d.updateTask))
	r.Post("/tasks/{id}/move", d.closed(d.moveTask))
	r.Post("/tasks/{id}/archive", d.closed(d.archiveTask))
	r.Post("/tasks/{id}/restore", d.closed(d.restoreTask))
	r.Post("/tasks/{id}/comments", d.closed(d.comment))
	r.Post("/tasks/{id}/deps", d.closed(d.addDep))
	r.Post("/tasks/{id}/deps/remove", d.closed(d.removeDep))
	r.Post("/tasks/{id}/parent", d.closed(d.setParent))
	r.Post("/tasks/{id}/parent/remove", d.closed(d.removeParent))
	r.Post("/tasks/{id}/subtasks", d.closed(d.addSubtask))

	r.Post("/tasks/{id}/stop", d.closed(d.stopTask))
	r.Post("/tasks/{id}/block", d.closed(d.blockTask))
	r.Post("/tasks/{id}/unblock", d.closed(d.unblockTask))
	r.Post("/tasks/{id}/answer", d.closed(d.answerAgent))
	r.Post("/tasks/{id}/approve", d.closed(d.approveTask))
	r.Post("/tasks/{id}/request-changes", d.closed(d.requestChanges))
	r.Post("/tasks/{id}/discard", d.closed(d.discardWork))
	r.Post("/plans/{id}/retry", d.closed(d.retryTasks))
	r.Get("/plans/{id}/digest", d.closed(d.showDigest))
	r.Get("/runs/{id}/log", d.closed(d.showLog))
	r.Get("/runs/{id}/diff", d.closed(d.showDiff))
	r.Get("/agents", d.closed(d.listAgents))

	r.Get("/connect", d.closed(d.chooseConnection))
	r.Get("/plans/{id}/connect", d.closed(d.showConnect))
	r.Post("/plans/{id}/connect", d.closed(d.connectAgent))
	r.Get("/tokens/{id}/first-call", d.closed(d.showFirstCall))

	r.Get("/overview", d.closed(d.showOverview))
	r.Get("/plans/{id}/charts", d.closed(d.showCharts))
	r.Get("/plans/{id}/shares", d.closed(d.listShares))
	r.Post("/plans/{id}/shares", d.closed(d.createShare))
	r.Post("/plans/{id}/shares/{share}/revoke", d.closed(d.revokeShare))

	d.webhookRoutes(r)
	d.peopleRoutes(r)
	r.Get("/tokens", d.closed(d.listTokens))
	r.Post("/tokens", d.closed(d.createToken))
	r.Post("/tokens/{id}/revoke", d.closed(d.revokeToken))
	return r
}

func (d door) everydayRoutes(r chi.Router) {
	r.Get("/search", d.closed(d.showSearch))
	r.Get("/my-cards", d.closed(d.showMyCards))
	r.Get("/inbox", d.closed(d.showInbox))
	r.Post("/inbox", d.closed(d.settle))

	r.Get("/plans/{id}/list", d.closed(d.showList))
	r.Get("/plans/{id}/replay", d.closed(d.showReplay))
	r.Post("/plans/{id}/visit", d.closed(d.recordVisit))
	r.Post("/plans/{id}/views", d.closed(d.saveView))
	r.Post("/plans/{id}/views/{view}/delete", d.closed(d.deleteView))
	r.Post("/plans/{id}/tasks/edit", d.closed(d.editCards))
	r.Post("/plans/{id}/undo", d.closed(d.undo))
	r.Get("/plans/{id}/copy", d.closed(d.showCopyPlan))
	r.Post("/plans/{id}/copy", d.closed(d.copyPlan))

	r.Post("/tasks/{id}/tick", d.closed(d.tick))
	r.Post("/tasks/{id}/attachments", d.closed(d.attach))
	r.Post("/tasks/{id}/attachments/{attachment}/delete", d.closed(d.detach))
	r.Post("/tasks/{id}/copy", d.closed(d.transferring(d.app.Tasks.Copy)))
	r.Post("/tasks/{id}/transfer", d.closed(d.transferring(d.app.Tasks.Transfer)))
}

// handler answers a request, or writes nothing and returns why not.
type handler func(w http.ResponseWriter, r *request) error

// open makes a route for anyone.
func (d door) open(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, raw *http.Request) {
		r := &request{Request: raw.WithContext(views.WithPrefix(raw.Context(), d.gate.Prefix()))}
		err := r.readForm()
		if err == nil {
			err = handle(w, r)
		}
		if err != nil {
			d.fail(w, r, err)
		}
	}
}

// closed makes a route for those who have a session or a token.
func (d door) closed(handle handler) http.HandlerFunc {
	return d.open(func(w http.ResponseWriter, r *request) error {
		if err := d.identify(r); err != nil {
			return err
		}
		return handle(w, r)
	})
}

func (d door) identify(r *request) (err error) {
	r.by, err = d.gate.Actor(r.Request)
	r.Request = r.WithContext(auth.WithActor(r.Context(), r.by))
	return err
}

func (d door) serveStatic(w http.ResponseWriter, r *request) error {
	if !static.Serve(w, r.Request, r.param("*")) {
		return fault.NotFound("file")
	}
	return nil
}

func (d door) notFound(_ http.ResponseWriter, r *request) error {
	_ = d.identify(r) // only for the top bar
	return fault.NotFound("page")
}
