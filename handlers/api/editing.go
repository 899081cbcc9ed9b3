package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) editingRoutes() {
	s, a := section{d, "Tasks"}, d.app

	handleBody(s, spec{"POST /plans/{id}/tasks/quick", "quickAdd", "Add a task for each line of a text", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.QuickAdd) (*taskList, error) {
			return reply(a.Tasks.QuickAdd(ctx, by, p.ID, in, a.Auth.Teammates))
		})

	handleBody(s, spec{"POST /plans/{id}/tasks/edit", "editTasks", "Edit or archive up to 1,000 tasks, and list those that changed", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.BulkEdit) (*taskList, error) {
			return reply(a.Tasks.EditMany(ctx, by, p.ID, in))
		})

	handleBody(s, spec{"POST /plans/{id}/undo", "undo", "Take back changes that the caller made", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.Undo) (*taskList, error) {
			return reply(a.Tasks.Undo(ctx, by, p.ID, in))
		})

	handleBody(s, spec{"POST /tasks/{id}/copy", "copyTask", "Copy a task to a plan", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InTask, in wire.Transfer) (*taskAnswer, error) {
			return replyTask(a.Tasks.Copy(ctx, by, p.ID, in))
		})

	handleBody(s, spec{"POST /tasks/{id}/transfer", "transferTask", "Move a task to another plan, and answer with the task there", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InTask, in wire.Transfer) (*taskAnswer, error) {
			return replyTask(a.Tasks.Transfer(ctx, by, p.ID, in))
		})

	handleBody(section{d, "Plans"}, spec{"POST /plans/{id}/copy", "copyPlan", "Make a plan with this one as its template", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.PlanCopy) (*answer[wire.Plan], error) {
			return reply(a.Plans.Copy(ctx, by, p.ID, in))
		})
}
