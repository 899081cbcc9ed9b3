package ui

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/views"
	"github.com/planboard-dev/planboard/wire"
)

func (d door) peopleRoutes(r chi.Router) {
	r.Get("/invitation", d.open(d.showInvitation))
	r.Post("/invitation", d.open(d.acceptInvitation))
	r.Get("/password", d.open(d.showPasswordLink))
	r.Post("/password", d.open(d.resetPassword))
	r.Get("/signin/oidc", d.open(d.beginSSO))
	r.Get(ssoCallback, d.open(d.finishSSO))

	r.Get("/people", d.closed(d.listPeople))
	r.Post("/people/{id}", d.closed(d.updatePerson))
	r.Post("/people/{id}/password-link", d.closed(d.makePasswordLink))
	r.Post("/invitations", d.closed(d.invite))
	r.Post("/invitations/{id}/revoke", d.closed(d.revokeInvitation))
	r.Get("/audit", d.closed(d.showAudit))

	r.Get("/profile", d.closed(d.showProfile))
	r.Post("/profile", d.closed(d.updateProfile))
	r.Post("/profile/password", d.closed(d.changePassword))
	r.Post("/sessions/{id}/end", d.closed(d.endSession))

	r.Get("/plans/{id}/access", d.closed(d.showAccess))
	r.Post("/plans/{id}/access", d.closed(d.setPrivacy))
	r.Post("/plans/{id}/members", d.closed(d.setMember))
	r.Post("/plans/{id}/members/{person}/remove", d.closed(d.removeMember))
}

func (d door) listPeople(w http.ResponseWriter, r *request) error {
	return d.renderPeople(w, r, views.PeopleList{}, "", nil)
}

// invite answers with the page itself: a redirect would have to carry the secret.
func (d door) invite(w http.ResponseWriter, r *request) error {
	expiry, err := r.expiry()
	var made wire.Invitation
	if err == nil {
		made, err = d.app.People.Invite(r.once(), r.by, d.gate.URL(r.Request, ""), wire.NewInvitation{
			Email: r.text("email"), Role: wire.Role(r.text("role")), ExpiresAt: expiry,
		})
	}
	return d.renderPeople(w, r, views.PeopleList{Link: made.URL, LinkEnds: made.ExpiresAt}, views.FormInvite, err)
}

func (d door) makePasswordLink(w http.ResponseWriter, r *request) error {
	made, err := d.app.People.PasswordLink(r.once(), r.by, d.gate.URL(r.Request, ""), r.id())
	return d.renderPeople(w, r, views.PeopleList{Link: made.URL, LinkEnds: made.ExpiresAt, LinkFor: r.id()}, "", err)
}

func (d door) revokeInvitation(w http.ResponseWriter, r *request) error {
	if err := d.app.People.RevokeInvitation(r.Context(), r.by, r.id()); err != nil {
		return err
	}
	return d.redirect(w, "/people")
}

func (d door) updatePerson(w http.ResponseWriter, r *request) error {
	var patch wire.AccountPatch
	if r.PostForm.Has("role") {
		patch.Role = wire.Set(wire.Role(r.text("role")))
	}
	if r.PostForm.Has("active") {
		patch.Active = wire.Set(r.text("active") == "true")
	}
	person, err := d.app.People.Update(r.Context(), r.by, r.id(), patch)
	if err != nil {
		return d.renderPeople(w, r, views.PeopleList{}, "", err)
	}
	if person.ID == r.by.ID && person.Role != wire.RoleAdmin {
		return d.redirect(w, "/")
	}
	return d.redirect(w, "/people?saved="+person.ID+"#person-"+person.ID)
}

func (d door) renderPeople(w http.ResponseWriter, r *request, page views.PeopleList, form string, refused error) (err error) {
	if page.People, err = d.app.People.List(r.Context(), r.by, r.paging()); err != nil {
		return err
	}
	invitations, err := d.app.People.Invitations(r.Context(), r.by, wire.Paging{Limit: pager.MaxItems})
	if err != nil {
		return err
	}
	refusal, status := d.outcome(w, r, form, refused)
	page.Invitations, page.Saved, page.Refusal = invitations.Items, r.query("saved"), refusal
	return render(w, r, status, views.People(page))
}

func (d door) showAudit(w http.ResponseWriter, r *request) error {
	entries, err := d.app.People.Audit(r.Context(), r.by, r.paging())
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, views.Audit(entries))
}
