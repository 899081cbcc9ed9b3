package ui

import (
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/views"
)

func (d door) showInvitation(w http.ResponseWriter, r *request) error {
	return d.renderInvitation(w, r, r.query("code"), nil)
}

func (d door) acceptInvitation(w http.ResponseWriter, r *request) error {
	person := auth.NewPerson{Name: r.text("name"), Email: r.text("email"), Password: r.text("password")}
	session, err := d.app.Auth.AcceptInvitation(r.Context(), r.text("code"), person, r.visit())
	if err != nil {
		return d.renderInvitation(w, r, r.text("code"), err)
	}
	d.gate.SetSession(w, r.Request, session)
	return d.redirect(w, "/")
}

func (d door) renderInvitation(w http.ResponseWriter, r *request, code string, refused error) error {
	invited, err := d.app.Auth.Invitation(r.Context(), code)
	if err != nil {
		return err
	}
	refusal, status := d.outcome(w, r, "", refused)
	return render(w, r, status, views.Invitation(code, invited, d.app.SSO != nil, refusal))
}

func (d door) showPasswordLink(w http.ResponseWriter, r *request) error {
	return d.renderPasswordLink(w, r, r.query("code"), nil)
}

func (d door) resetPassword(w http.ResponseWriter, r *request) error {
	session, err := d.app.Auth.ResetPassword(r.Context(), r.text("code"), r.text("password"), r.visit())
	if err != nil {
		return d.renderPasswordLink(w, r, r.text("code"), err)
	}
	d.gate.SetSession(w, r.Request, session)
	return d.redirect(w, "/")
}

func (d door) renderPasswordLink(w http.ResponseWriter, r *request, code string, refused error) error {
	email, err := d.app.Auth.PasswordLink(r.Context(), code)
	if err != nil {
		return err
	}
	refusal, status := d.outcome(w, r, "", refused)
	return render(w, r, status, views.NewPassword(code, email, refusal))
}
