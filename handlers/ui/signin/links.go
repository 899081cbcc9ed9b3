package signin

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/access/auth"
	views "github.com/planboard-dev/planboard/views/signin"
)

func (h handlers) showInvitation(w http.ResponseWriter, r *door.Request) error {
	return h.renderInvitation(w, r, r.Query("code"), nil)
}

func (h handlers) acceptInvitation(w http.ResponseWriter, r *door.Request) error {
	person := auth.NewPerson{Name: r.Text("name"), Email: r.Text("email"), Password: r.Text("password")}
	session, err := h.App.Auth.AcceptInvitation(r.Context(), r.Text("code"), person, r.Visit())
	if err != nil {
		return h.renderInvitation(w, r, r.Text("code"), err)
	}
	h.Gate.SetSession(w, r.Request, session)
	return h.Redirect(w, "/")
}

func (h handlers) renderInvitation(w http.ResponseWriter, r *door.Request, code string, refused error) error {
	invited, err := h.App.Auth.Invitation(r.Context(), code)
	if err != nil {
		return err
	}
	refusal, status := h.Outcome(w, r, "", refused)
	return door.Render(w, r, status, views.Invitation(code, invited, h.App.SSO != nil, refusal))
}

func (h handlers) showPasswordLink(w http.ResponseWriter, r *door.Request) error {
	return h.renderPasswordLink(w, r, r.Query("code"), nil)
}

func (h handlers) resetPassword(w http.ResponseWriter, r *door.Request) error {
	session, err := h.App.Auth.ResetPassword(r.Context(), r.Text("code"), r.Text("password"), r.Visit())
	if err != nil {
		return h.renderPasswordLink(w, r, r.Text("code"), err)
	}
	h.Gate.SetSession(w, r.Request, session)
	return h.Redirect(w, "/")
}

func (h handlers) renderPasswordLink(w http.ResponseWriter, r *door.Request, code string, refused error) error {
	email, err := h.App.Auth.PasswordLink(r.Context(), code)
	if err != nil {
		return err
	}
	refusal, status := h.Outcome(w, r, "", refused)
	return door.Render(w, r, status, views.NewPassword(code, email, refusal))
}
