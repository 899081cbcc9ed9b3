package settings

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/board"
	views "github.com/planboard-dev/planboard/views/settings"
	"github.com/planboard-dev/planboard/wire"
)

// cardsNamed is how many of a column's cards the question lists.
const cardsNamed = 10

// finishing returns the question to ask first, if a form that edits or removes a column would make its cards done. A
// form that is wrong in another way needs none, since the write will refuse it.
func (h handlers) finishing(r *door.Request, route string) *views.Finishing {
	if r.Text("finish") == "true" || r.By.Can(wire.RoleAdmin, r.ID()) != nil {
		return nil
	}
	shown, err := h.App.Queries.FilteredBoard(r.Context(), r.By, r.ID(), wire.TaskFilter{Status: r.Param("column")}, cardsNamed)
	if err != nil {
		return nil
	}
	column := shown.Columns[0]
	refuge, _ := board.Columns(shown.Plan.Columns).Find("move_to", r.Text("move_to"))
	toDone := refuge.Kind == wire.KindDone || wire.Kind(r.Edited("kind").Value) == wire.KindDone
	if !toDone || column.Kind == wire.KindDone || column.Count == 0 {
		return nil
	}
	return &views.Finishing{Plan: shown.Plan, Column: column, Route: "/columns/" + column.ID + route, Form: r.PostForm}
}

func askFirst(w http.ResponseWriter, r *door.Request, question views.Finishing) error {
	return door.Render(w, r, http.StatusConflict, views.FinishingPage(question))
}
