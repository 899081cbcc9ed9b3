package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) webhookRoutes() {
	s, hooks := section{d, "Webhooks"}, d.app.Webhooks

	handleBody(s, spec{"POST /plans/{id}/webhooks", "createWebhook", "Post a plan's events to an address; its secret is shown once", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.NewWebhook) (*answer[wire.Webhook], error) {
			return reply(hooks.Create(ctx, by, d.site(ctx), p.ID, in))
		})

	type page struct {
		ByID
		wire.Paging
	}
	handle(s, spec{"GET /plans/{id}/webhooks", "listWebhooks", "List a plan's webhooks", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *page) (*answer[wire.List[wire.Webhook]], error) {
			return reply(hooks.List(ctx, by, p.ID, p.Paging))
		})

	handle(s, spec{"GET /webhooks/{id}", "getWebhook", "Read a webhook", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *ByID) (*answer[wire.Webhook], error) {
			return reply(hooks.Get(ctx, by, p.ID))
		})

	handleBody(s, spec{"PATCH /webhooks/{id}", "updateWebhook", "Edit, pause or resume a webhook", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *ByID, in wire.WebhookPatch) (*answer[wire.Webhook], error) {
			return reply(hooks.Update(ctx, by, p.ID, in))
		})

	handle(s, spec{"DELETE /webhooks/{id}", "deleteWebhook", "Delete a webhook", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *ByID) (*none, error) {
			return &none{}, hooks.Delete(ctx, by, p.ID)
		})

	handle(s, spec{"GET /webhooks/{id}/deliveries", "listDeliveries", "Read a webhook's log, newest first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *page) (*answer[wire.List[wire.Delivery]], error) {
			return reply(hooks.Deliveries(ctx, by, p.ID, p.Paging))
		})

	type deliveryParams struct {
		ByID
		Delivery string `path:"delivery" doc:"The delivery's id."`
	}
	handle(s, spec{"POST /webhooks/{id}/deliveries/{delivery}/redeliver", "redeliver", "Send a message again", http.StatusAccepted},
		func(ctx context.Context, by auth.Actor, p *deliveryParams) (*answer[wire.Delivery], error) {
			return reply(hooks.Redeliver(ctx, by, p.ID, p.Delivery))
		})
}
