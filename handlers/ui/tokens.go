package ui

import (
	"net/http"

	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/views"
	"github.com/planboard-dev/planboard/wire"
)

func (d door) listTokens(w http.ResponseWriter, r *request) error {
	return d.renderTokens(w, r, http.StatusOK, views.TokenList{})
}

// createToken answers with the page itself: a redirect would have to carry the secret.
func (d door) createToken(w http.ResponseWriter, r *request) error {
	expiry, err := r.expiry()
	var token wire.Token
	if err == nil {
		token, err = d.app.Tokens.Create(r.once(), r.by, wire.NewToken{
			Name: r.text("name"), Role: wire.Role(r.text("role")), Kind: wire.ActorKind(r.text("kind")), PlanID: r.text("plan_id"), ExpiresAt: expiry,
		})
	}
	if err != nil {
		refusal, status := d.refuse(w, r, "", err)
		return d.renderTokens(w, r, status, views.TokenList{Refusal: refusal})
	}
	return d.renderTokens(w, r, http.StatusOK, views.TokenList{Made: token})
}

func (d door) revokeToken(w http.ResponseWriter, r *request) error {
	if err := d.app.Tokens.Revoke(r.Context(), r.by, r.id()); err != nil {
		return err
	}
	return d.redirect(w, "/tokens")
}

func (d door) renderTokens(w http.ResponseWriter, r *request, status int, page views.TokenList) (err error) {
	if page.Tokens, err = d.app.Tokens.List(r.Context(), r.by, r.paging()); err != nil {
		return err
	}
	plans, err := d.app.Plans.List(r.Context(), r.by, wire.ArchivedAny, wire.Paging{Limit: pager.MaxItems})
	if err != nil {
		return err
	}
	page.Plans, page.API = plans.Items, d.gate.URL(r.Request, apiRoot)
	return render(w, r, status, views.Tokens(page))
}
