package kanban

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/views/card"
	"github.com/planboard-dev/planboard/wire"
)

// undo reads what card.Undoing wrote. Its answer names its own changes, and undoing those is a redo.
func (h handlers) undo(w http.ResponseWriter, r *door.Request) error {
	var in wire.Undo
	for change := range strings.FieldsSeq(r.Text("changes")) {
		id, version, _ := strings.Cut(change, ":")
		number, _ := strconv.ParseInt(version, 10, 64) // no task has version 0
		in.Changes = append(in.Changes, wire.Change{TaskID: id, Version: number})
	}
	changed, err := h.App.Tasks.Undo(r.Once(), r.By, r.ID(), in)
	if err != nil {
		return err
	}
	event := h.eventOf(r, in.Changes[0])
	undo := card.Undo{Changes: card.Undoing(changed.Items...), Undone: card.Doing(event, changed.Items)}
	return h.answerWithFrame(w, r, r.ID(), undo, changed.Items)
}

// eventOf returns the event of a recent change, or else the zero event: the undo has happened, and needs only words.
func (h handlers) eventOf(r *door.Request, change wire.Change) wire.Event {
	history, _ := h.App.Queries.History(r.Context(), r.By, change.TaskID, wire.Paging{Limit: tasks.UndoReach})
	for _, event := range history.Items {
		if string(event.Set["version"]) == strconv.FormatInt(change.Version, 10) {
			return event
		}
	}
	return wire.Event{}
}
