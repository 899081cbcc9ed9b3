package panel

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/handlers/ui/kanban"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	kanbanviews "github.com/planboard-dev/planboard/views/kanban"
	views "github.com/planboard-dev/planboard/views/panel"
	"github.com/planboard-dev/planboard/wire"
)

// recentActivity is how many comments, and how many events, a panel starts with.
const recentActivity = 50

// recentRuns is how many attempts a panel shows.
const recentRuns = 20

func (h handlers) showTask(w http.ResponseWriter, r *door.Request) error {
	panel, err := h.readPanel(r)
	if err != nil {
		return err
	}
	return h.renderPanel(w, r, http.StatusOK, panel)
}

func (h handlers) showPanel(w http.ResponseWriter, r *door.Request) error {
	panel, err := h.readPanel(r)
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.Fragment(panel))
}

func (h handlers) readPanel(r *door.Request) (panel views.View, err error) {
	recent := recentActivity
	if panel.Everything = r.Query("earlier") != ""; panel.Everything {
		recent = pager.MaxItems
	}
	if panel.Detail, err = h.App.Queries.Detail(r.Context(), r.By, r.ID(), recent); err != nil {
		return panel, err
	}
	if panel.Fields, err = storedFields(panel.Task); err != nil {
		return panel, err
	}
	if panel.Runs, err = h.App.Runs.Latest(r.Context(), r.By, r.ID(), recentRuns); err != nil {
		return panel, err
	}
	if board.ShowsWork(panel.Task) {
		if panel.Reviewed, err = h.App.Runs.Reviewed(r.Context(), panel.Task); err != nil {
			return panel, err
		}
	}
	if len(panel.Runs) > 0 {
		open, err := h.App.Review.Threads(r.Context(), r.By, r.ID(), wire.ThreadQuery{Open: true})
		if err != nil {
			return panel, err
		}
		panel.OpenThreads = open.Items
		if panel.Cost, err = h.App.Costs.OfTask(r.Context(), r.By, r.ID()); err != nil {
			return panel, err
		}
	}
	if err := h.readConversation(r, &panel); err != nil {
		return panel, err
	}
	if err := h.readForge(r, &panel); err != nil {
		return panel, err
	}
	why, err := h.App.Runs.Diagnose(r.Context(), r.By, panel.Plan.ID, panel.Task)
	if err != nil {
		return panel, err
	}
	files, err := h.App.Queries.Attachments(r.Context(), r.By, r.ID())
	if err != nil {
		return panel, err
	}
	panel.Why, panel.Attachments, panel.Undo = why[0], files.Items, r.Undo
	if panel.Watchers, err = h.App.Watch.List(r.Context(), r.By, r.ID()); err != nil {
		return panel, err
	}
	mayLeave := r.By.CanCopyOut(panel.Plan.ID, panel.Plan.Private) == nil
	takesCopy := func(plan wire.Plan) bool {
		return r.By.Can(wire.RoleMember, plan.ID) == nil && (mayLeave || plan.ID == panel.Plan.ID)
	}
	if panel.Destinations, err = h.PlansWhere(r, takesCopy); err != nil {
		return panel, err
	}
	if r.By.Can(wire.RoleMember, panel.Plan.ID) == nil {
		err = h.readTeam(r, &panel)
	}
	return panel, err
}

// renderPanel sends a script the panel alone, and anyone else the board around it too.
func (h handlers) renderPanel(w http.ResponseWriter, r *door.Request, status int, panel views.View) error {
	if r.FromScript() {
		return door.Render(w, r, status, views.Fragment(panel))
	}
	b, err := kanban.Read(h.Door, r, panel.Plan.ID)
	if err != nil {
		return err
	}
	return door.Render(w, r, status, kanbanviews.BoardPage(b, &panel))
}

// answerPanel answers one of the panel's forms, whose operation returned refused.
func (h handlers) answerPanel(w http.ResponseWriter, r *door.Request, form string, refused error, matches ...wire.Task) error {
	if refused == nil && !r.FromScript() {
		return h.Redirect(w, "/tasks/"+r.ID())
	}
	panel, err := h.readPanel(r)
	if err != nil {
		return err
	}
	status := http.StatusOK
	if refused != nil {
		panel.Refusal, status = h.Refuse(w, r, form, refused)
		panel.Matches = matches
	}
	return h.renderPanel(w, r, status, panel)
}

func (h handlers) archiveTask(w http.ResponseWriter, r *door.Request) error {
	return h.answerChange(w, r, views.FormTask, func() (wire.Task, error) {
		return h.App.Tasks.Archive(r.Context(), r.By, r.Task())
	})
}

func (h handlers) restoreTask(w http.ResponseWriter, r *door.Request) error {
	return h.answerChange(w, r, views.FormTask, func() (wire.Task, error) {
		return h.App.Tasks.Restore(r.Context(), r.By, r.Task())
	})
}

func (h handlers) purgeTask(w http.ResponseWriter, r *door.Request) error {
	task, err := h.App.Queries.Task(r.Context(), r.By, r.ID())
	if err == nil {
		err = h.App.Purge.Task(r.Context(), r.By, task.ID)
	}
	if err != nil {
		return err
	}
	return h.Redirect(w, "/plans/"+task.PlanID)
}
