package kanban

import (
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/wire"
)

// warnOfStranger says why an @name that was typed has stayed in a new card's title.
func (h handlers) warnOfStranger(w http.ResponseWriter, r *door.Request, added []wire.Task) {
	var titles []string
	for _, task := range added {
		if task.Assignee == "" && strings.Contains(task.Title, "@") {
			titles = append(titles, task.Title)
		}
	}
	if len(titles) == 0 {
		return
	}
	directory, err := h.App.Auth.Directory(r.Context(), r.By, r.ID())
	if err != nil {
		return // the cards are added, which the answer must still say
	}
	if warning := directory.DoubtMention(strings.Join(titles, "\n")); warning != "" {
		door.Warn(w, warning+" The card has no assignee.")
	}
}
