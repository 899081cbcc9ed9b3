package settings

import (
	"fmt"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

// cardsNamed is how many of a column's cards the question lists.
const cardsNamed = 10

// finishing returns the question to ask first, if a form that edits or removes a column would make its cards done. A
// form that is wrong in another way needs none, since the write will refuse it.
func (h handlers) finishing(r *door.Request) *kit.Question {
	if r.Agreed() || r.By.Can(wire.RoleAdmin, r.ID()) != nil {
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
	question := kit.Question{
		Title: fmt.Sprintf("Mark %s in %s as done?", say.Count(column.Count, "card"), kit.ColumnName(column.Name)),
		Text:  "This approves nothing and lands nothing, yet whatever depends on this work can then start. The history will say that you changed the columns.",
		Yes:   "Mark as done", Back: "/plans/" + r.ID() + "/settings#columns",
	}
	for _, task := range column.Tasks {
		question.Losses = append(question.Losses, kit.Loss{Text: board.Ref(task.Number) + " " + kit.Excerpt(task.Title), Route: "/tasks/" + task.ID})
	}
	if more := column.Count - len(column.Tasks); more > 0 {
		question.Losses = append(question.Losses, kit.Loss{Text: fmt.Sprintf("and %d more", more)})
	}
	return &question
}
