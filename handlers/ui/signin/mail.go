package signin

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/signin"
)

func (h handlers) showForgotten(w http.ResponseWriter, r *door.Request) error {
	if r.Query("asked") != "" && h.App.Mail.Enabled() {
		return door.Render(w, r, http.StatusOK, views.LinkAsked())
	}
	return h.renderForgotten(w, r, nil)
}

func (h handlers) askForLink(w http.ResponseWriter, r *door.Request) error {
	if err := h.App.Mail.AskForPasswordLink(r.Context(), r.Text("email"), r.Visit()); err != nil {
		return h.renderForgotten(w, r, err)
	}
	return h.Redirect(w, "/forgot-password?asked=1")
}

func (h handlers) renderForgotten(w http.ResponseWriter, r *door.Request, refused error) error {
	refusal, status := h.Outcome(w, r, "", refused)
	return door.Render(w, r, status, views.Forgotten(h.App.Mail.Enabled(), refusal))
}

func (h handlers) showUnsubscribe(w http.ResponseWriter, r *door.Request) error {
	found, err := h.App.Notify.Subscription(r.Context(), r.Query("code"))
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Unsubscribe(found.StopCode, found.Email))
}

// unsubscribe is also RFC 8058's one click, which comes with no cookie and must not be redirected.
func (h handlers) unsubscribe(w http.ResponseWriter, r *door.Request) error {
	stopped, err := h.App.Notify.Unsubscribe(r.Context(), r.Query("code"))
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Unsubscribed(stopped.Email))
}
