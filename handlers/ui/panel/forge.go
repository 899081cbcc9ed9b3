package panel

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	views "github.com/planboard-dev/planboard/views/panel"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) readForge(r *door.Request, panel *views.View) (err error) {
	if panel.Plan.Policy.Merges(panel.Task) {
		for i := range panel.Runs {
			panel.Runs[i].PullRequestURL = "" // the server opens it
		}
	}
	if origin := panel.Task.Origin; origin == nil || !origin.EditWaits {
		return nil
	}
	panel.IssueEdit, err = h.App.Repos.Edit(r.Context(), r.By, panel.Task.ID)
	if fault.Is(err, fault.KindForbidden) || fault.Is(err, fault.KindConflict) { // it is not the reader's to see, or has just been answered
		return nil
	}
	return err
}

func (h handlers) answerIssueEdit(w http.ResponseWriter, r *door.Request) error {
	_, err := h.App.Repos.AnswerEdit(r.Once(), r.By, r.ID(), wire.OriginEditAnswer{ID: r.Text("edit"), Accept: r.Text("accept") == "true"})
	return h.answerPanel(w, r, views.FormTask, err)
}
