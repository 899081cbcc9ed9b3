package panel

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/notify/watch"
	views "github.com/planboard-dev/planboard/views/panel"
)

func (h handlers) startWatching(w http.ResponseWriter, r *door.Request) error {
	_, err := h.App.Watch.Start(r.Context(), r.By, r.ID(), watch.Me)
	return h.answerPanel(w, r, views.FormTask, err)
}

func (h handlers) stopWatching(w http.ResponseWriter, r *door.Request) error {
	return h.answerPanel(w, r, views.FormTask, h.App.Watch.Stop(r.Context(), r.By, r.ID(), watch.Me))
}
