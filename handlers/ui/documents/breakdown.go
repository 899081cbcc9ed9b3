package documents

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/decompose"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/tasks"
	views "github.com/planboard-dev/planboard/views/documents"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

// goal returns the plan, and the task to break down in it, or the zero task.
func (h handlers) goal(r *door.Request) (plan wire.Plan, task wire.Task, err error) {
	plan, err = h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err := cmp.Or(err, r.By.Can(wire.RoleMember, r.ID())); err != nil || r.FormValue("task") == "" {
		return plan, task, err
	}
	if task, err = h.App.Queries.Task(r.Context(), r.By, r.FormValue("task")); err == nil && task.PlanID != plan.ID {
		err = fault.NotFound("task")
	}
	return plan, task, err
}

func (h handlers) modelName() string {
	if h.App.Decompose.Model == nil {
		return ""
	}
	return h.App.Decompose.Model.Name()
}

func (h handlers) showBreakDown(w http.ResponseWriter, r *door.Request) error {
	plan, task, err := h.goal(r)
	if err != nil {
		return err
	}
	return door.Render(w, r, http.StatusOK, views.BreakDown(plan, task, h.modelName(), kit.Refusal{}))
}

// breakDown answers the form without scripts, and the choice of an agent. A script asks the API, for its progress.
func (h handlers) breakDown(w http.ResponseWriter, r *door.Request) error {
	plan, task, err := h.goal(r)
	if err != nil {
		return err
	}
	var route string
	if r.Text("by") == "agent" {
		route, err = h.queuePlanning(r, plan, task)
	} else {
		route, err = h.askModel(w, r, task)
	}
	if err == nil {
		return h.Redirect(w, route)
	}
	refusal, status := h.Refuse(w, r, "", err)
	return door.Render(w, r, status, views.BreakDown(plan, task, h.modelName(), refusal))
}

func (h handlers) askModel(w http.ResponseWriter, r *door.Request, task wire.Task) (route string, err error) {
	goal := wire.Decomposition{Goal: r.Text("goal"), TaskID: task.ID}
	if goal.NumTasks, err = door.ReadWholeNumber("num_tasks", r.Text("num_tasks")); err != nil {
		return "", err
	}
	ctx, release := h.Gate.HoldFor(r.Once(), w, r.By, h.App.Decompose.Timeout)
	defer release()
	doc, err := h.App.Decompose.Decompose(ctx, r.By, r.ID(), goal, func(wire.DecomposeProgress) {})
	return "/plans/" + r.ID() + "/docs/" + doc.Name, err
}

func (h handlers) queuePlanning(r *door.Request, plan wire.Plan, task wire.Task) (route string, err error) {
	goal, fields := strings.TrimSpace(r.Text("goal")), wire.TaskFields{Planning: wire.Set(true)}
	if queue, ok := board.Columns(plan.Columns).For(wire.KindReady); ok {
		fields.Status = wire.Set(queue.ID)
	}
	if task.ID != "" {
		if goal != "" {
			fields.Description = wire.Set(strings.TrimSpace(task.Description + "\n\n" + goal))
		}
		_, err = h.App.Tasks.Update(r.Once(), r.By, tasks.Ref{ID: task.ID, Versions: []int64{task.Version}}, wire.TaskPatch{TaskFields: fields})
		return "/tasks/" + task.ID, door.InPageWords(err)
	}
	if fields.Title = wire.Set(decompose.GoalTitle(goal)); fields.Title.Value != goal {
		fields.Description = wire.Set(goal)
	}
	task, err = h.App.Tasks.Create(r.Once(), r.By, plan.ID, wire.NewTask{TaskFields: fields})
	return "/tasks/" + task.ID, err
}
