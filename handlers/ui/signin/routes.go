// Package signin serves the ways to get a session: setup, a password, single sign-on, and links. It also has the
// one other link that needs no session, which unsubscribes.
package signin

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/setup", h.Open(h.showSetup))
	r.Post("/setup", h.Open(h.setUp))

	r.Get("/signin/oidc", h.Open(h.beginSSO))
	r.Get(ssoCallback, h.Open(h.finishSSO))
	r.Get("/signin", h.Open(h.showSignIn))
	r.Post("/signin", h.Open(h.signIn))
	r.Post("/signout", h.Closed(h.signOut))

	r.Get("/invitation", h.Open(h.showInvitation))
	r.Post("/invitation", h.Open(h.acceptInvitation))
	r.Get("/password", h.Open(h.showPasswordLink))
	r.Post("/password", h.Open(h.resetPassword))
	r.Get("/forgot-password", h.Open(h.showForgotten))
	r.Post("/forgot-password", h.Open(h.askForLink))
	r.Get("/unsubscribe", h.Open(h.showUnsubscribe))
	r.Post("/unsubscribe", h.Open(h.unsubscribe))
}
