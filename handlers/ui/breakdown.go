package ui

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/decompose"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/views"
	"github.com/planboard-dev/planboard/wire"
)

// goal returns the plan, and the task to break down in it, or the zero task.
func (d door) goal(r *request) (plan wire.Plan, task wire.Task, err error) {
	plan, err = d.app.Plans.Get(r.Context(), r.by, r.id())
	if err := cmp.Or(err, r.by.Can(wire.RoleMember, r.id())); err != nil || r.FormValue("task") == "" {
		return plan, task, err
	}
	if task, err = d.app.Tasks.Get(r.Context(), r.by, r.FormValue("task")); err == nil && task.PlanID != plan.ID {
		err = fault.NotFound("task")
	}
	return plan, task, err
}

func (d door) modelName() string {
	if d.app.Decompose.Model == nil {
		return ""
	}
	return d.app.Decompose.Model.Name()
}

func (d door) showBreakDown(w http.ResponseWriter, r *request) error {
	plan, task, err := d.goal(r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, views.BreakDown(plan, task, d.modelName(), views.Refusal{}))
}

// breakDown answers the form without scripts, and the choice of an agent. A script asks the API, for its progress.
func (d door) breakDown(w http.ResponseWriter, r *request) error {
	plan, task, err := d.goal(r)
	if err != nil {
		return err
	}
	var route string
	if r.text("by") == "agent" {
		route, err = d.queuePlanning(r, plan, task)
	} else {
		route, err = d.askModel(w, r, task)
	}
	if err == nil {
		return d.redirect(w, route)
	}
	refusal, status := d.refuse(w, r, "", err)
	return render(w, r, status, views.BreakDown(plan, task, d.modelName(), refusal))
}

func (d door) askModel(w http.ResponseWriter, r *request, task wire.Task) (route string, err error) {
	goal := wire.Decomposition{Goal: r.text("goal"), TaskID: task.ID}
	if goal.NumTasks, err = wholeNumber("num_tasks", r.text("num_tasks")); err != nil {
		return "", err
	}
	ctx, release := d.gate.HoldFor(r.once(), w, r.by, d.app.Decompose.Timeout)
	defer release()
	doc, err := d.app.Decompose.Decompose(ctx, r.by, r.id(), goal, func(wire.DecomposeProgress) {})
	return "/plans/" + r.id() + "/docs/" + doc.Name, err
}

func (d door) queuePlanning(r *request, plan wire.Plan, task wire.Task) (route string, err error) {
	goal, fields := strings.TrimSpace(r.text("goal")), wire.TaskFields{Planning: wire.Set(true)}
	if queue, ok := board.Columns(plan.Columns).For(wire.KindReady); ok {
		fields.Status = wire.Set(queue.ID)
	}
	if task.ID != "" {
		if goal != "" {
			fields.Description = wire.Set(strings.TrimSpace(task.Description + "\n\n" + goal))
		}
		_, err = d.app.Tasks.Update(r.once(), r.by, tasks.Ref{ID: task.ID, Versions: []int64{task.Version}}, wire.TaskPatch{TaskFields: fields})
		return "/tasks/" + task.ID, inPageWords(err)
	}
	if fields.Title = wire.Set(decompose.GoalTitle(goal)); fields.Title.Value != goal {
		fields.Description = wire.Set(goal)
	}
	task, err = d.app.Tasks.Create(r.once(), r.by, plan.ID, wire.NewTask{TaskFields: fields})
	return "/tasks/" + task.ID, err
}
