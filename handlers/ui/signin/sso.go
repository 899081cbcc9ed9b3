package signin

import (
	"net/http"
	"net/url"
	"time"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/access/sso"
	"github.com/planboard-dev/planboard/internal/fault"
)

const (
	ssoCallback   = "/signin/oidc/callback"
	attemptCookie = "planboard_oidc"
	attemptLife   = 10 * time.Minute
)

func (h handlers) beginSSO(w http.ResponseWriter, r *door.Request) error {
	if h.App.SSO == nil {
		return fault.NotFound("page")
	}
	next := ownRoute(r.Query("next"))
	address, a, err := h.App.SSO.Begin(r.Context(), h.Gate.URL(r.Request, ssoCallback))
	if err != nil {
		return h.renderSignIn(w, r, next, h.providerFailed(r, err))
	}
	kept := url.Values{"state": {a.State}, "nonce": {a.Nonce}, "verifier": {a.Verifier}, "next": {next}}
	h.Gate.SetCookie(w, r.Request, attemptCookie, kept.Encode(), attemptLife)
	http.Redirect(w, r.Request, address, http.StatusSeeOther)
	return nil
}

func (h handlers) finishSSO(w http.ResponseWriter, r *door.Request) error {
	if h.App.SSO == nil {
		return fault.NotFound("page")
	}
	var kept url.Values
	if cookie, err := r.Cookie(attemptCookie); err == nil {
		kept, _ = url.ParseQuery(cookie.Value) // a damaged one has no matching state
	}
	h.Gate.SetCookie(w, r.Request, attemptCookie, "", -time.Second)
	next := ownRoute(kept.Get("next"))
	session, err := h.redeem(r, sso.Attempt{State: kept.Get("state"), Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")})
	if err != nil {
		return h.renderSignIn(w, r, next, err)
	}
	h.Gate.SetSession(w, r.Request, session)
	return h.Redirect(w, next)
}

func (h handlers) redeem(r *door.Request, a sso.Attempt) (session string, err error) {
	switch {
	case a.State == "" || a.State != r.Query("state"):
		return "", fault.Forbidden("sso_failed", "this sign-in took too long, or began in another browser; try again")
	case r.Query("error") != "":
		return "", fault.Forbidden("sso_failed", "your provider did not sign you in; try again, or ask its admin for access")
	}
	identity, err := h.App.SSO.Finish(r.Context(), h.Gate.URL(r.Request, ssoCallback), r.Query("code"), a)
	if err != nil {
		return "", h.providerFailed(r, err)
	}
	current, _ := h.Gate.Actor(r.Request) // most are signed out
	return h.App.Auth.SignInAs(r.Context(), identity, current, r.Visit())
}

func (h handlers) providerFailed(r *door.Request, err error) error {
	h.App.Log.WarnContext(r.Context(), "single sign-on failed", "error", err)
	return fault.Forbidden("sso_failed", "single sign-on did not work; try again, or ask an admin to read the server’s log")
}
