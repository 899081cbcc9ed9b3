// Package door holds what the handlers of every area share: knowing the caller, reading a form, and answering.
package door

import (
	"net/http"
	"slices"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/handlers/live"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

// APIRoot is where the REST API is mounted, for the examples that pages show.
const APIRoot = "/api/v1"

// Door is embedded by the handlers of each area.
type Door struct {
	App     *app.App
	Gate    *gate.Gate
	Sockets *live.Sockets
}

// Handler answers a request, or writes nothing and returns why not.
type Handler func(w http.ResponseWriter, r *Request) error

// Open makes a route for anyone.
func (d Door) Open(handle Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, raw *http.Request) {
		r := &Request{Request: raw.WithContext(kit.WithPrefix(raw.Context(), d.Gate.Prefix()))}
		err := r.readForm()
		if err == nil {
			err = handle(d.withReceipt(w, r), r)
		}
		if err != nil {
			d.fail(w, r, err)
		}
	}
}

// Closed makes a route for those who have a session or a token.
func (d Door) Closed(handle Handler) http.HandlerFunc {
	return d.Open(func(w http.ResponseWriter, r *Request) error {
		if err := d.Identify(r); err != nil {
			return err
		}
		return handle(w, r)
	})
}

// Identify finds out who is calling, and notes it in the request.
func (d Door) Identify(r *Request) (err error) {
	r.By, err = d.Gate.Actor(r.Request)
	r.Request = r.WithContext(auth.WithActor(r.Context(), r.By))
	return err
}

// PlansWhere lists the caller's plans that are not archived, and that keep accepts.
func (d Door) PlansWhere(r *Request, keep func(wire.Plan) bool) ([]wire.Plan, error) {
	plans, err := d.App.Plans.List(r.Context(), r.By, wire.ArchivedNo, wire.Paging{Limit: pager.MaxItems})
	return slices.DeleteFunc(plans.Items, func(plan wire.Plan) bool { return !keep(plan) }), err
}
