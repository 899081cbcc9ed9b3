package settings

import (
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	views "github.com/planboard-dev/planboard/views/settings"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) listWebhooks(w http.ResponseWriter, r *door.Request) error {
	return h.renderWebhooks(w, r, wire.Webhook{}, nil)
}

func readWebhook(r *door.Request) (patch wire.WebhookPatch, err error) {
	patch.URL = r.Edited("url")
	if r.PostForm.Has("events") {
		patch.Events = wire.Set(strings.Fields(strings.ReplaceAll(r.Text("events"), ",", " ")))
	}
	if r.PostForm.Has("paused") {
		patch.Paused = wire.Set(r.Text("paused") == "true")
	}
	if r.Text("digest_hour") != "" {
		patch.DigestHour.Given = true
		patch.DigestHour.Value, err = door.ReadWholeNumber("digest_hour", r.Text("digest_hour"))
	}
	return patch, err
}

// createWebhook answers with the page itself: a redirect would have to carry the secret.
func (h handlers) createWebhook(w http.ResponseWriter, r *door.Request) error {
	in, err := readWebhook(r)
	var made wire.Webhook
	if err == nil {
		made, err = h.App.Webhooks.Create(r.Once(), r.By, h.Gate.URL(r.Request, ""), r.ID(), wire.NewWebhook{
			URL: in.URL.Value, Format: wire.WebhookFormat(r.Text("format")), Events: in.Events.Value, DigestHour: in.DigestHour,
		})
	}
	return h.renderWebhooks(w, r, made, err)
}

func (h handlers) renderWebhooks(w http.ResponseWriter, r *door.Request, made wire.Webhook, refused error) error {
	hooks, err := h.App.Webhooks.List(r.Context(), r.By, r.ID(), wire.Paging{})
	if err != nil {
		return err
	}
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	refusal, status := h.Outcome(w, r, "", refused)
	return door.Render(w, r, status, views.Webhooks(plan, hooks.Items, made, refusal))
}

func (h handlers) showWebhook(w http.ResponseWriter, r *door.Request) error {
	return h.renderWebhook(w, r, nil)
}

func (h handlers) updateWebhook(w http.ResponseWriter, r *door.Request) error {
	patch, err := readWebhook(r)
	if err == nil {
		_, err = h.App.Webhooks.Update(r.Context(), r.By, r.ID(), patch)
	}
	if err != nil {
		return h.renderWebhook(w, r, err)
	}
	return h.Redirect(w, "/webhooks/"+r.ID()+"?saved=true")
}

func (h handlers) redeliver(w http.ResponseWriter, r *door.Request) error {
	if _, err := h.App.Webhooks.Redeliver(r.Context(), r.By, r.ID(), r.Param("delivery")); err != nil {
		return err
	}
	if hook, err := h.App.Webhooks.Get(r.Context(), r.By, r.ID()); err == nil && hook.Paused {
		return h.renderWebhook(w, r, fault.Conflict("webhook_paused", "nothing was sent, since this webhook is paused; the message goes when you resume it"))
	}
	return h.Redirect(w, "/webhooks/"+r.ID())
}

func (h handlers) deleteWebhook(w http.ResponseWriter, r *door.Request) error {
	hook, err := h.App.Webhooks.Get(r.Context(), r.By, r.ID())
	if err == nil {
		err = h.App.Webhooks.Delete(r.Context(), r.By, r.ID())
	}
	if err != nil {
		return err
	}
	return h.Redirect(w, "/plans/"+hook.PlanID+"/webhooks")
}

func (h handlers) renderWebhook(w http.ResponseWriter, r *door.Request, refused error) error {
	hook, err := h.App.Webhooks.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	deliveries, err := h.App.Webhooks.Deliveries(r.Context(), r.By, hook.ID, r.Paging())
	if err != nil {
		return err
	}
	refusal, status := h.Outcome(w, r, "", refused)
	return door.Render(w, r, status, views.Webhook(hook, deliveries, r.Query("saved") != "", refusal))
}
