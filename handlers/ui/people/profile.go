package people

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/people"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) showProfile(w http.ResponseWriter, r *door.Request) error {
	return h.renderProfile(w, r, "", nil)
}

func (h handlers) updateProfile(w http.ResponseWriter, r *door.Request) error {
	_, err := h.App.People.UpdateProfile(r.Context(), r.By, wire.ProfilePatch{Name: r.Edited("name")})
	return h.answerProfile(w, r, views.FormProfile, err)
}

func (h handlers) changePassword(w http.ResponseWriter, r *door.Request) error {
	err := h.App.Auth.ChangePassword(r.Context(), r.By, wire.PasswordChange{Current: r.Text("current"), Password: r.Text("password")})
	return h.answerProfile(w, r, views.FormPassword, err)
}

func (h handlers) endSession(w http.ResponseWriter, r *door.Request) error {
	if err := h.App.Auth.EndSession(r.Context(), r.By, r.ID()); err != nil {
		return err
	}
	return h.Redirect(w, "/profile")
}

func (h handlers) answerProfile(w http.ResponseWriter, r *door.Request, form string, err error) error {
	if err != nil {
		return h.renderProfile(w, r, form, err)
	}
	return h.Redirect(w, "/profile?saved="+form)
}

func (h handlers) renderProfile(w http.ResponseWriter, r *door.Request, form string, refused error) error {
	account, err := h.App.People.Profile(r.Context(), r.By)
	if err != nil {
		return err
	}
	sessions, err := h.App.People.Sessions(r.Context(), r.By, wire.Paging{})
	if err != nil {
		return err
	}
	chosen, err := h.App.Notify.Settings(r.Context(), r.By)
	if err != nil {
		return err
	}
	refusal, status := h.Outcome(w, r, form, refused)
	return door.Render(w, r, status, views.Profile(account, chosen, sessions.Items, h.App.SSO != nil, r.Query("saved"), refusal))
}
