package signin

import (
	"net/http"
	"regexp"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/signin"
)

func (h handlers) showSignIn(w http.ResponseWriter, r *door.Request) error {
	next := ownRoute(r.Query("next"))
	if _, err := h.Gate.Actor(r.Request); err == nil {
		return h.Redirect(w, next)
	}
	needed, err := h.App.Auth.NeedsSetup(r.Context())
	if err != nil {
		return err
	}
	if needed {
		return door.Render(w, r, http.StatusOK, views.AwaitingSetup())
	}
	return h.renderSignIn(w, r, next, nil)
}

func (h handlers) renderSignIn(w http.ResponseWriter, r *door.Request, next string, refused error) error {
	refusal, status := h.Outcome(w, r, "", refused)
	return door.Render(w, r, status, views.Page(next, h.App.SSO != nil, h.App.Mail.Enabled(), refusal))
}

func (h handlers) signIn(w http.ResponseWriter, r *door.Request) error {
	next := ownRoute(r.Text("next"))
	session, err := h.App.Auth.SignIn(r.Context(), r.Text("email"), r.Text("password"), r.Visit())
	if err != nil {
		return h.renderSignIn(w, r, next, err)
	}
	h.Gate.SetSession(w, r.Request, session)
	return h.Redirect(w, next)
}

func (h handlers) signOut(w http.ResponseWriter, r *door.Request) error {
	if err := h.App.Auth.SignOut(r.Context(), r.By); err != nil {
		return err
	}
	h.Gate.ClearSession(w, r.Request)
	return h.Redirect(w, "/signin")
}

// A browser reads //host and /\host as another site, and skips tabs while it does.
var routePattern = regexp.MustCompile(`^(/[\w-][\w.-]*)+(\?[!-~]*)?$`)

// ownRoute returns next if it can only lead to a page of this server, or else the first page.
func ownRoute(next string) string {
	if routePattern.MatchString(next) {
		return next
	}
	return "/"
}
