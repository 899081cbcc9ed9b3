package ui

import (
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/views"
)

func (d door) showSetup(w http.ResponseWriter, r *request) error {
	if err := d.app.Auth.CheckSetupCode(r.Context(), r.query("code")); err != nil {
		return err
	}
	return render(w, r, http.StatusOK, views.Setup(r.query("code"), views.Refusal{}))
}

func (d door) setUp(w http.ResponseWriter, r *request) error {
	person := auth.NewPerson{Name: r.text("name"), Email: r.text("email"), Password: r.text("password")}
	session, err := d.app.Auth.SetUp(r.Context(), r.text("code"), person, r.visit())
	if err != nil {
		refusal, status := d.refuse(w, r, "", err)
		return render(w, r, status, views.Setup(r.text("code"), refusal))
	}
	d.gate.SetSession(w, r.Request, session)
	return d.redirect(w, "/")
}
