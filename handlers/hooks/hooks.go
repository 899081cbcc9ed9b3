// Package hooks is the door for what other services post, with a signature or a secret address in place of a token.
package hooks

import (
	"io"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/intake"
	"github.com/planboard-dev/planboard/internal/integrations/repos"
)

// Mount adds the routes.
func Mount(r chi.Router, a *app.App, g *gate.Gate) {
	intakes := intakeDoor{a.Intakes, g}
	r.Get(intake.Path+"{secret}", intakes.showForm)
	r.Post(intake.Path+"{secret}", intakes.receive)
	r.Post("/forges/{name}/webhook", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, repos.MaxWebhookBytes))
		if err != nil {
			err = fault.TooLarge("body_too_large", "the webhook could not be read whole; the limit is %d bytes, and the next poll finds its news", repos.MaxWebhookBytes)
		} else {
			err = a.Repos.Wake(r.Context(), chi.URLParam(r, "name"), r.Header, body)
		}
		if err != nil {
			g.Fail(w, r, err)
			return
		}
		w.WriteHeader(http.StatusAccepted)
	})
}
