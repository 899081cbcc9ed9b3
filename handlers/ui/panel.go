package ui

import (
	"net/http"

	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/views"
	"github.com/planboard-dev/planboard/wire"
)

// recentActivity is how many comments, and how many events, a panel starts with.
const recentActivity = 50

// recentRuns is how many attempts a panel shows.
const recentRuns = 20

func (d door) showTask(w http.ResponseWriter, r *request) error {
	panel, err := d.readPanel(r)
	if err != nil {
		return err
	}
	return d.renderPanel(w, r, http.StatusOK, panel)
}

func (d door) showPanel(w http.ResponseWriter, r *request) error {
	panel, err := d.readPanel(r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, views.PanelFragment(panel))
}

func (d door) readPanel(r *request) (panel views.Panel, err error) {
	recent := recentActivity
	if panel.Everything = r.query("earlier") != ""; panel.Everything {
		recent = pager.MaxItems
	}
	if panel.Detail, err = d.app.Tasks.Detail(r.Context(), r.by, r.id(), recent); err != nil {
		return panel, err
	}
	if panel.Fields, err = storedFields(panel.Task); err != nil {
		return panel, err
	}
	if panel.Runs, err = d.app.Runs.Latest(r.Context(), r.by, r.id(), recentRuns); err != nil {
		return panel, err
	}
	why, err := d.app.Runs.Diagnose(r.Context(), r.by, panel.Plan.ID, panel.Task)
	if err != nil {
		return panel, err
	}
	files, err := d.app.Tasks.Attachments(r.Context(), r.by, r.id())
	if err != nil {
		return panel, err
	}
	panel.Why, panel.Attachments, panel.Undo = why[0], files.Items, r.undo
	if panel.Destinations, err = d.plansWhere(r, func(plan wire.Plan) bool { return r.by.Can(wire.RoleMember, plan.ID) == nil }); err != nil {
		return panel, err
	}
	if r.by.Can(wire.RoleMember, panel.Plan.ID) == nil {
		panel.Teammates, err = d.app.Auth.Teammates(r.Context(), r.by, panel.Plan.ID)
	}
	return panel, err
}

// renderPanel sends a script the panel alone, and anyone else the board around it too.
func (d door) renderPanel(w http.ResponseWriter, r *request, status int, panel views.Panel) error {
	if r.fromScript() {
		return render(w, r, status, views.PanelFragment(panel))
	}
	b, err := d.readBoard(r, panel.Plan.ID)
	if err != nil {
		return err
	}
	return render(w, r, status, views.BoardPage(b, &panel))
}

// answerPanel answers one of the panel's forms, whose operation returned refused.
func (d door) answerPanel(w http.ResponseWriter, r *request, form string, refused error, matches ...wire.Task) error {
	if refused == nil && !r.fromScript() {
		return d.redirect(w, "/tasks/"+r.id())
	}
	panel, err := d.readPanel(r)
	if err != nil {
		return err
	}
	status := http.StatusOK
	if refused != nil {
		panel.Refusal, status = d.refuse(w, r, form, refused)
		panel.Matches = matches
	}
	return d.renderPanel(w, r, status, panel)
}

func (d door) archiveTask(w http.ResponseWriter, r *request) error {
	err := r.undoable(d.app.Tasks.Archive(r.Context(), r.by, r.task()))
	return d.answerPanel(w, r, views.FormTask, err)
}

func (d door) restoreTask(w http.ResponseWriter, r *request) error {
	_, err := d.app.Tasks.Restore(r.Context(), r.by, r.task())
	return d.answerPanel(w, r, views.FormTask, err)
}

func (d door) comment(w http.ResponseWriter, r *request) error {
	_, err := d.app.Tasks.Comment(r.once(), r.by, r.task(), wire.NewComment{Body: r.text("body")})
	return d.answerPanel(w, r, views.FormComment, err)
}
