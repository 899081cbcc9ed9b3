// Package people serves the server's accounts, the audit log and the reader's profile.
package people

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/people", h.Closed(h.listPeople))
	r.Post("/people/{id}", h.Closed(h.updatePerson))
	r.Post("/people/{id}/password-link", h.Closed(h.makePasswordLink))
	r.Post("/invitations", h.Closed(h.invite))
	r.Post("/invitations/{id}/revoke", h.Closed(h.revokeInvitation))
	r.Get("/audit", h.Closed(h.showAudit))

	r.Get("/profile", h.Closed(h.showProfile))
	r.Post("/profile", h.Closed(h.updateProfile))
	r.Post("/profile/notifications", h.Closed(h.updateNotifications))
	r.Post("/profile/password", h.Closed(h.changePassword))
	r.Post("/sessions/{id}/end", h.Closed(h.endSession))

	r.Get("/devices", h.Closed(h.showDevices))
	r.Post("/devices", h.Closed(h.addDevice))
	r.Post("/devices/test", h.Closed(h.testDevices))
	r.Post("/devices/{id}/remove", h.Closed(h.removeDevice))
}
