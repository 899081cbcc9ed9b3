package panel

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/panel"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) cancelTask(w http.ResponseWriter, r *door.Request) error {
	return h.answerChange(w, r, views.FormTask, func() (wire.Task, error) {
		return h.App.Tasks.Close(r.Context(), r.By, r.Task(), wire.Closing{As: wire.ClosedAsCancelled})
	})
}

func (h handlers) closeAsDuplicate(w http.ResponseWriter, r *door.Request) error {
	if err := h.checkMember(r); err != nil {
		return err
	}
	id, matches, err := h.picked(r)
	if err == nil {
		closing := wire.Closing{As: wire.ClosedAsDuplicate, Of: id}
		err = h.undoably(r, func() (wire.Task, error) { return h.App.Tasks.Close(r.Context(), r.By, r.Task(), closing) })
	}
	return h.answerPanel(w, r, views.FormDuplicate, err, matches...)
}

func (h handlers) showSimilar(w http.ResponseWriter, r *door.Request) error {
	task, err := h.App.Queries.Brief(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	similar, err := h.App.Search.Similar(r.Context(), r.By, task.PlanID, wire.SimilarQuery{TaskID: task.ID})
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Similar(similar))
}
