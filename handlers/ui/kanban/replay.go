package kanban

import (
	"net/http"
	"strconv"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/kanban"
)

func (h handlers) showReplay(w http.ResponseWriter, r *door.Request) error {
	seq, _ := strconv.ParseInt(r.Query("seq"), 10, 64)
	moment, err := h.App.Queries.Moment(r.Context(), r.By, r.ID(), seq, cardsInPage)
	if err != nil {
		return err
	}
	names, err := h.App.Milestones.Names(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	if r.FromScript() {
		return door.Render(w, r, http.StatusOK, views.ReplayMoment(moment, names))
	}
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.ReplayPage(plan, moment, names))
}
