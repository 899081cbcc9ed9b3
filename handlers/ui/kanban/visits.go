package kanban

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/kanban"
	"github.com/planboard-dev/planboard/wire"
)

// recordVisit reads the news of a reader who has just arrived, before the visit makes it old.
func (h handlers) recordVisit(w http.ResponseWriter, r *door.Request) (err error) {
	var news wire.News
	if r.Text("arriving") == "true" {
		if news, err = h.App.Visits.News(r.Context(), r.By, r.ID()); err != nil {
			return err
		}
	}
	seq, _ := strconv.ParseInt(r.Text("seq"), 10, 64)
	visitors, err := h.App.Visits.Record(r.Context(), r.By, r.ID(), wire.Visit{TaskID: r.Text("task_id"), Seq: seq, Leaving: r.Text("leaving") == "true"})
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(visitors.Items, func(v wire.Visitor) bool { return v.ID == r.By.ID })
	return door.Render(w, r, http.StatusOK, views.Company(r.ID(), others, news))
}
