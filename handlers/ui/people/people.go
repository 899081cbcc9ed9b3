package people

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	views "github.com/planboard-dev/planboard/views/people"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) listPeople(w http.ResponseWriter, r *door.Request) error {
	return h.renderPeople(w, r, views.List{}, "", nil)
}

// invite answers with the page itself: a redirect would have to carry the secret.
func (h handlers) invite(w http.ResponseWriter, r *door.Request) error {
	expiry, err := r.Expiry()
	var made wire.Invitation
	if err == nil {
		made, err = h.App.People.Invite(r.Once(), r.By, h.Gate.URL(r.Request, ""), wire.NewInvitation{
			Email: r.Text("email"), Role: wire.Role(r.Text("role")), ExpiresAt: expiry,
		})
	}
	page := views.List{Link: made.URL, LinkEnds: made.ExpiresAt}
	if made.Mailed {
		page.MailedTo = made.Email
	}
	return h.renderPeople(w, r, page, views.FormInvite, err)
}

func (h handlers) makePasswordLink(w http.ResponseWriter, r *door.Request) error {
	made, err := h.App.People.PasswordLink(r.Once(), r.By, h.Gate.URL(r.Request, ""), r.ID())
	return h.renderPeople(w, r, views.List{Link: made.URL, LinkEnds: made.ExpiresAt, LinkFor: r.ID()}, "", err)
}

func (h handlers) revokeInvitation(w http.ResponseWriter, r *door.Request) error {
	if err := h.App.People.RevokeInvitation(r.Context(), r.By, r.ID()); err != nil {
		return err
	}
	return h.Redirect(w, "/people")
}

func (h handlers) updatePerson(w http.ResponseWriter, r *door.Request) error {
	var patch wire.AccountPatch
	if r.PostForm.Has("role") {
		patch.Role = wire.Set(wire.Role(r.Text("role")))
	}
	if r.PostForm.Has("active") {
		patch.Active = wire.Set(r.Text("active") == "true")
	}
	person, err := h.App.People.Update(r.Context(), r.By, r.ID(), patch)
	if err != nil {
		return h.renderPeople(w, r, views.List{}, "", err)
	}
	if person.ID == r.By.ID && person.Role != wire.RoleAdmin {
		return h.Redirect(w, "/")
	}
	return h.Redirect(w, "/people?saved="+person.ID+"#person-"+person.ID)
}

func (h handlers) renderPeople(w http.ResponseWriter, r *door.Request, page views.List, form string, refused error) (err error) {
	if page.People, err = h.App.People.List(r.Context(), r.By, r.Paging()); err != nil {
		return err
	}
	invitations, err := h.App.People.Invitations(r.Context(), r.By, wire.Paging{Limit: pager.MaxItems})
	if err != nil {
		return err
	}
	refusal, status := h.Outcome(w, r, form, refused)
	page.Invitations, page.Saved, page.Refusal = invitations.Items, r.Query("saved"), refusal
	page.Mails = h.App.Mail.Enabled()
	return door.Render(w, r, status, views.Page(page))
}

func (h handlers) showAudit(w http.ResponseWriter, r *door.Request) error {
	entries, err := h.App.People.Audit(r.Context(), r.By, r.Paging())
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Audit(entries))
}
