package signin

import (
	"net/http"
	"net/url"
	"time"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/access/sso"
	"github.com/planboard-dev/planboard/internal/fault"
	views "github.com/planboard-dev/planboard/views/signin"
)

const (
	ssoCallback   = "/signin/oidc/callback"
	attemptCookie = "planboard_oidc"
	attemptLife   = 10 * time.Minute
)

// trip is what a browser keeps while it is at the provider. With no invitation and nobody joining, it is a plain sign-in.
type trip struct {
	sso.Attempt
	next string
	// invitation is the code of the link that the trip began on.
	invitation string
	// joining is the person who asked to have their account joined.
	joining string
}

func (t trip) encode() string {
	return url.Values{
		"state": {t.State}, "nonce": {t.Nonce}, "verifier": {t.Verifier},
		"next": {t.next}, "invitation": {t.invitation}, "joining": {t.joining},
	}.Encode()
}

func readTrip(r *door.Request) trip {
	var kept url.Values
	if cookie, err := r.Cookie(attemptCookie); err == nil {
		kept, _ = url.ParseQuery(cookie.Value) // a damaged one has no matching state
	}
	return trip{
		Attempt: sso.Attempt{State: kept.Get("state"), Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")},
		next:    ownRoute(kept.Get("next")), invitation: kept.Get("invitation"), joining: kept.Get("joining"),
	}
}

func (h handlers) beginSSO(w http.ResponseWriter, r *door.Request) error {
	if h.App.SSO == nil {
		return fault.NotFound("page")
	}
	t := trip{next: ownRoute(r.Query("next")), invitation: r.Query("invitation")}
	if t.invitation != "" {
		if _, err := h.App.Auth.Invitation(r.Context(), t.invitation); err != nil {
			return err
		}
	} else if current, err := h.Gate.Actor(r.Request); err == nil {
		// Another site must not join an account to whoever the browser is at the provider.
		if site := r.Header.Get("Sec-Fetch-Site"); site == "cross-site" || site == "same-site" {
			return h.Redirect(w, t.next)
		}
		t.joining = current.ID
	}
	address, attempt, err := h.App.SSO.Begin(r.Context(), h.Gate.URL(r.Request, ssoCallback))
	if err != nil {
		return h.refuseTrip(w, r, t, h.providerFailed(r, err))
	}
	t.Attempt = attempt
	h.Gate.SetCookie(w, r.Request, attemptCookie, t.encode(), attemptLife)
	http.Redirect(w, r.Request, address, http.StatusSeeOther)
	return nil
}

func (h handlers) finishSSO(w http.ResponseWriter, r *door.Request) error {
	if h.App.SSO == nil {
		return fault.NotFound("page")
	}
	t := readTrip(r)
	h.Gate.SetCookie(w, r.Request, attemptCookie, "", -time.Second)
	identity, err := h.redeem(r, t.Attempt)
	if err == nil {
		err = h.arrive(w, r, t, identity)
	}
	if err != nil {
		return h.refuseTrip(w, r, t, err)
	}
	return h.Redirect(w, t.next)
}

func (h handlers) redeem(r *door.Request, a sso.Attempt) (auth.Identity, error) {
	switch {
	case a.State == "" || a.State != r.Query("state"):
		return auth.Identity{}, fault.Forbidden("sso_failed", "this sign-in took too long, or began in another browser; try again")
	case r.Query("error") != "":
		return auth.Identity{}, fault.Forbidden("sso_failed", "your provider did not sign you in; try again, or ask its admin for access")
	}
	identity, err := h.App.SSO.Finish(r.Context(), h.Gate.URL(r.Request, ssoCallback), r.Query("code"), a)
	if err != nil {
		return identity, h.providerFailed(r, err)
	}
	return identity, nil
}

// arrive does what the trip was for.
func (h handlers) arrive(w http.ResponseWriter, r *door.Request, t trip, identity auth.Identity) (err error) {
	var session string
	switch {
	case t.joining != "":
		current, err := h.Gate.Actor(r.Request)
		if err != nil || current.ID != t.joining {
			return fault.Forbidden("sso_failed", "the account that asked is no longer signed in here; sign in to it, and try again")
		}
		return h.App.Auth.JoinIdentity(r.Context(), current, identity, r.Visit())
	case t.invitation != "":
		session, err = h.App.Auth.AcceptInvitationAs(r.Context(), t.invitation, identity, r.Visit())
	default:
		session, err = h.App.Auth.SignInAs(r.Context(), identity, r.Visit())
	}
	if err == nil {
		h.Gate.SetSession(w, r.Request, session)
	}
	return err
}

// refuseTrip gives the reason, with the way back to where the trip began.
func (h handlers) refuseTrip(w http.ResponseWriter, r *door.Request, t trip, refused error) error {
	switch {
	case t.joining != "":
		refusal, status := h.Refuse(w, r, "", refused)
		return door.Render(w, r, status, views.NotJoined(refusal))
	case t.invitation != "":
		return h.renderInvitation(w, r, t.invitation, refused)
	}
	return h.renderSignIn(w, r, t.next, refused)
}

func (h handlers) providerFailed(r *door.Request, err error) error {
	h.App.Log.WarnContext(r.Context(), "single sign-on failed", "error", err)
	return fault.Forbidden("sso_failed", "single sign-on did not work; try again, or ask an admin to read the server’s log")
}
