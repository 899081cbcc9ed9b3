package tokens

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	views "github.com/planboard-dev/planboard/views/tokens"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) listTokens(w http.ResponseWriter, r *door.Request) error {
	return h.renderTokens(w, r, http.StatusOK, views.List{})
}

// createToken answers with the page itself: a redirect would have to carry the secret.
func (h handlers) createToken(w http.ResponseWriter, r *door.Request) error {
	expiry, err := r.Expiry()
	var token wire.Token
	if err == nil {
		token, err = h.App.Tokens.Create(r.Once(), r.By, wire.NewToken{
			Name: r.Text("name"), Role: wire.Role(r.Text("role")), Kind: wire.ActorKind(r.Text("kind")), PlanID: r.Text("plan_id"), ExpiresAt: expiry,
		})
	}
	if err != nil {
		refusal, status := h.Refuse(w, r, "", err)
		return h.renderTokens(w, r, status, views.List{Refusal: refusal})
	}
	return h.renderTokens(w, r, http.StatusOK, views.List{Made: token})
}

func (h handlers) revokeToken(w http.ResponseWriter, r *door.Request) error {
	if err := h.App.Tokens.Revoke(r.Context(), r.By, r.ID()); err != nil {
		return err
	}
	return h.Redirect(w, "/tokens")
}

func (h handlers) renderTokens(w http.ResponseWriter, r *door.Request, status int, page views.List) (err error) {
	if page.Tokens, err = h.App.Tokens.List(r.Context(), r.By, r.Paging()); err != nil {
		return err
	}
	plans, err := h.App.Plans.List(r.Context(), r.By, wire.ArchivedAny, wire.Paging{Limit: pager.MaxItems})
	if err != nil {
		return err
	}
	page.Plans, page.API = plans.Items, h.Gate.URL(r.Request, door.APIRoot)
	return door.Render(w, r, status, views.Page(page))
}
