package panel

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/board"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/access/auth"
	views "github.com/planboard-dev/planboard/views/panel"
	"github.com/planboard-dev/planboard/wire"
)

// resolveTyped replaces the name that was typed with that of whom it stands for.
func (h handlers) resolveTyped(r *door.Request, typed *wire.Optional[string]) error {
	if typed.Value == "" {
		return nil
	}
	task, err := h.App.Queries.Task(r.Context(), r.By, r.ID())
	if err != nil {
		return err
	}
	meant, err := h.ResolveName(r, task.PlanID, typed.Value)
	typed.Value = meant.Name
	return err
}

// readTeam gives the panel the names to offer, and a warning if its card is assigned to none of them.
func (h handlers) readTeam(r *door.Request, panel *views.View) (err error) {
	if panel.Teammates, err = h.App.Auth.Teammates(r.Context(), r.By, panel.Plan.ID); err != nil {
		return err
	}
	if panel.Workers, err = h.App.Agents.Team(r.Context(), panel.Plan.ID); err != nil {
		return err
	}
	panel.Workers = slices.DeleteFunc(panel.Workers, func(w board.Worker) bool { return w.Unfit() != nil })
	assignee := panel.Task.Assignee
	if assignee == "" || slices.ContainsFunc(panel.Teammates, func(mate auth.Teammate) bool { return mate.Name == assignee }) {
		return nil
	}
	directory, err := h.App.Auth.Directory(r.Context(), r.By, panel.Plan.ID)
	panel.AssigneeWarning = directory.Doubt(assignee)
	return err
}
