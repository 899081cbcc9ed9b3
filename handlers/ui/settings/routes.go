// Package settings serves the pages on which a plan is managed.
package settings

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/plans/{id}/settings", h.Closed(h.showSettings))
	r.Post("/plans/{id}/settings", h.Closed(h.updatePlan))
	r.Post("/plans/{id}/policy", h.Closed(h.updatePolicy))
	r.Post("/plans/{id}/workflow", h.Closed(h.updateWorkflow))
	r.Post("/plans/{id}/pause", h.Closed(h.pausePlan))
	r.Post("/plans/{id}/resume", h.Closed(h.resumePlan))

	r.Post("/plans/{id}/columns", h.Closed(h.addColumn))
	r.Post("/plans/{id}/columns/{column}", h.Closed(h.updateColumn))
	r.Post("/plans/{id}/columns/{column}/move", h.Closed(h.moveColumn))
	r.Post("/plans/{id}/columns/{column}/remove", h.Closed(h.removeColumn))

	r.Get("/plans/{id}/access", h.Closed(h.showAccess))
	r.Post("/plans/{id}/access", h.Closed(h.setPrivacy))
	r.Post("/plans/{id}/members", h.Closed(h.setMember))
	r.Post("/plans/{id}/members/{person}/remove", h.Closed(h.removeMember))

	r.Get("/plans/{id}/shares", h.Closed(h.listShares))
	r.Post("/plans/{id}/shares", h.Closed(h.createShare))
	r.Get("/plans/{id}/shares/{share}", h.Closed(h.editShare))
	r.Post("/plans/{id}/shares/{share}", h.Closed(h.updateShare))
	r.Post("/plans/{id}/shares/{share}/revoke", h.Closed(h.revokeShare))

	r.Get("/plans/{id}/repos", h.Closed(h.showRepos))
	r.Post("/plans/{id}/repos", h.Closed(lending(h.joinRepo)))
	r.Post("/plans/{id}/repos/edit", h.Closed(lending(h.editRepo)))
	r.Post("/plans/{id}/repos/remove", h.Closed(h.removeRepo))
	r.Post("/plans/{id}/forges", h.Closed(lending(h.editForge)))
	r.Post("/plans/{id}/forges/remove", h.Closed(lending(h.removeForge)))

	r.Get("/plans/{id}/intakes", h.Closed(h.listIntakes))
	r.Post("/plans/{id}/intakes", h.Closed(h.createIntake))
	r.Post("/plans/{id}/intakes/{intake}/revoke", h.Closed(h.revokeIntake))

	r.Get("/plans/{id}/webhooks", h.Closed(h.listWebhooks))
	r.Post("/plans/{id}/webhooks", h.Closed(h.createWebhook))
	r.Get("/webhooks/{id}", h.Closed(h.showWebhook))
	r.Post("/webhooks/{id}", h.Closed(h.updateWebhook))
	r.Post("/webhooks/{id}/delete", h.Closed(h.deleteWebhook))
	r.Post("/webhooks/{id}/deliveries/{delivery}/redeliver", h.Closed(h.redeliver))

	r.Get("/plans/{id}/data", h.Closed(h.showData))
	r.Post("/plans/{id}/purge", h.Closed(h.purgePlan))
}
