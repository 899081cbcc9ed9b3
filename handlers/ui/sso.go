package ui

import (
	"net/http"
	"net/url"
	"time"

	"github.com/planboard-dev/planboard/internal/access/sso"
	"github.com/planboard-dev/planboard/internal/fault"
)

const (
	ssoCallback   = "/signin/oidc/callback"
	attemptCookie = "planboard_oidc"
	attemptLife   = 10 * time.Minute
)

func (d door) beginSSO(w http.ResponseWriter, r *request) error {
	if d.app.SSO == nil {
		return fault.NotFound("page")
	}
	next := ownRoute(r.query("next"))
	address, a, err := d.app.SSO.Begin(r.Context(), d.gate.URL(r.Request, ssoCallback))
	if err != nil {
		return d.renderSignIn(w, r, next, d.providerFailed(r, err))
	}
	kept := url.Values{"state": {a.State}, "nonce": {a.Nonce}, "verifier": {a.Verifier}, "next": {next}}
	d.gate.SetCookie(w, r.Request, attemptCookie, kept.Encode(), attemptLife)
	http.Redirect(w, r.Request, address, http.StatusSeeOther)
	return nil
}

func (d door) finishSSO(w http.ResponseWriter, r *request) error {
	if d.app.SSO == nil {
		return fault.NotFound("page")
	}
	var kept url.Values
	if cookie, err := r.Cookie(attemptCookie); err == nil {
		kept, _ = url.ParseQuery(cookie.Value) // a damaged one has no matching state
	}
	d.gate.SetCookie(w, r.Request, attemptCookie, "", -time.Second)
	next := ownRoute(kept.Get("next"))
	session, err := d.redeem(r, sso.Attempt{State: kept.Get("state"), Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")})
	if err != nil {
		return d.renderSignIn(w, r, next, err)
	}
	d.gate.SetSession(w, r.Request, session)
	return d.redirect(w, next)
}

func (d door) redeem(r *request, a sso.Attempt) (session string, err error) {
	switch {
	case a.State == "" || a.State != r.query("state"):
		return "", fault.Forbidden("sso_failed", "this sign-in took too long, or began in another browser; try again")
	case r.query("error") != "":
		return "", fault.Forbidden("sso_failed", "your provider did not sign you in; try again, or ask its admin for access")
	}
	identity, err := d.app.SSO.Finish(r.Context(), d.gate.URL(r.Request, ssoCallback), r.query("code"), a)
	if err != nil {
		return "", d.providerFailed(r, err)
	}
	current, _ := d.gate.Actor(r.Request) // most are signed out
	return d.app.Auth.SignInAs(r.Context(), identity, current, r.visit())
}

func (d door) providerFailed(r *request, err error) error {
	d.app.Log.WarnContext(r.Context(), "single sign-on failed", "error", err)
	return fault.Forbidden("sso_failed", "single sign-on did not work; try again, or ask an admin to read the server’s log")
}
