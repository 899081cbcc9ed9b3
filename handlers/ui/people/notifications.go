package people

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/people"
	"github.com/planboard-dev/planboard/wire"
)

// updateNotifications leaves alone the channels that the form does not show.
func (h handlers) updateNotifications(w http.ResponseWriter, r *door.Request) error {
	patch := wire.NotificationsPatch{
		Kinds:    map[string][]wire.NoticeKind{},
		TimeZone: r.Edited("time_zone"), QuietFrom: r.Edited("quiet_from"), QuietUntil: r.Edited("quiet_until"), DigestAt: r.Edited("digest_at"),
	}
	for _, channel := range r.PostForm["channel"] {
		patch.Kinds[channel] = []wire.NoticeKind{}
		for _, kind := range r.PostForm[channel] {
			patch.Kinds[channel] = append(patch.Kinds[channel], wire.NoticeKind(kind))
		}
	}
	if _, err := h.App.Notify.Update(r.Context(), r.By, patch); err != nil {
		return h.renderProfile(w, r, views.FormNotifications, err)
	}
	return h.Redirect(w, "/profile?saved="+views.FormNotifications+"#notifications")
}
