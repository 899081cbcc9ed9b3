package panel

import (
	"net/http"
	"strconv"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/views/card"
	views "github.com/planboard-dev/planboard/views/panel"
	"github.com/planboard-dev/planboard/wire"
)

// undoably makes a write to the request's task. If that changes it, the answer offers to take the change back.
func (h handlers) undoably(r *door.Request, write func() (wire.Task, error)) error {
	before, err := h.App.Queries.Task(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	after, err := write()
	if err == nil && after.Version > before.Version {
		r.Undo = card.Undoing(after)
	}
	return err
}

// answerChange makes a write to the request's task, and answers the form that asked for it.
func (h handlers) answerChange(w http.ResponseWriter, r *door.Request, form string, write func() (wire.Task, error)) error {
	return h.answerPanel(w, r, form, door.InPageWords(h.undoably(r, write)))
}

// restoreDescription puts back the text that one event replaced.
func (h handlers) restoreDescription(w http.ResponseWriter, r *door.Request) error {
	if err := h.checkMember(r); err != nil {
		return err
	}
	return h.answerChange(w, r, views.FormTask, func() (wire.Task, error) {
		seq, _ := strconv.ParseInt(r.Text("seq"), 10, 64) // no event has seq 0
		event, err := h.App.Queries.Event(r.Context(), r.By, r.ID(), seq)
		if err != nil {
			return wire.Task{}, err
		}
		text := event.ReplacedDescription()
		if text == "" {
			return wire.Task{}, fault.NotFound("earlier description")
		}
		return h.App.Tasks.Update(r.Once(), r.By, r.TaskAsShown(), wire.TaskPatch{TaskFields: wire.TaskFields{Description: wire.Set(text)}})
	})
}

func (h handlers) checkMember(r *door.Request) error {
	task, err := h.App.Queries.Task(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	return r.By.Can(wire.RoleMember, task.PlanID)
}
