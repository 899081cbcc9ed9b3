package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

type taskList = answer[wire.List[wire.Task]]

func (d *door) taskRoutes() {
	s, tasks := section{d, "Tasks"}, d.app.Tasks

	handleBody(s, spec{"POST /plans/{id}/tasks", "createTask", "Add a task, last in its column", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.NewTask) (*taskAnswer, error) {
			return replyTask(tasks.Create(ctx, by, p.ID, in))
		})

	handleBody(s, spec{"POST /plans/{id}/tasks/batch", "createTasks", "Add up to 1,000 tasks, all or none", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.Batch) (*taskList, error) {
			return reply(tasks.CreateBatch(ctx, by, p.ID, in))
		})

	type listParams struct {
		InPlan
		wire.TaskFilter
		wire.Paging
	}
	handle(s, spec{"GET /plans/{id}/tasks", "listTasks", "List a plan's tasks", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *listParams) (*answer[encodedTasks], error) {
			list, err := d.app.Queries.ListEncoded(ctx, by, p.ID, p.TaskFilter, p.Paging)
			return reply(encodedTasks(list), err)
		})

	handle(s, spec{"GET /tasks/{id}", "getTask", "Read a task", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InTask) (*taskAnswer, error) {
			return replyTask(d.app.Queries.Task(ctx, by, p.ID))
		})

	type taskEdit struct {
		TaskWrite
		Merge bool `query:"merge" doc:"Keep what others have changed since was: the description merges by lines, and lists of names as sets. Only a clash is then an edit_conflict."`
	}
	handleBody(s, spec{"PATCH /tasks/{id}", "updateTask", "Edit a task", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *taskEdit, in wire.TaskPatch) (*taskAnswer, error) {
			if p.Merge {
				return replyTask(tasks.Merge(ctx, by, p.ref(), in))
			}
			return replyTask(tasks.Update(ctx, by, p.ref(), in))
		})

	handle(s, spec{"DELETE /tasks/{id}", "archiveTask", "Archive a task", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *TaskWrite) (*taskAnswer, error) {
			return replyTask(tasks.Archive(ctx, by, p.ref()))
		})

	handleBody(s, spec{"POST /tasks/{id}/close", "closeTask", "Close a task as cancelled, or as a duplicate", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *TaskWrite, in wire.Closing) (*taskAnswer, error) {
			return replyTask(tasks.Close(ctx, by, p.ref(), in))
		})

	handle(s, spec{"POST /tasks/{id}/restore", "restoreTask", "Restore an archived task", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *TaskWrite) (*taskAnswer, error) {
			return replyTask(tasks.Restore(ctx, by, p.ref()))
		})

	handleBody(s, spec{"POST /tasks/{id}/move", "moveTask", "Move a task", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *TaskWrite, in wire.Move) (*taskAnswer, error) {
			return replyTask(tasks.Move(ctx, by, p.ref(), in))
		})

	type depParams struct {
		TaskWrite
		Dep string `path:"dep" doc:"The id of the task that must be done first."`
	}
	handle(s, spec{"PUT /tasks/{id}/deps/{dep}", "addDep", "Add one dependency", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *depParams) (*taskAnswer, error) {
			return replyTask(tasks.AddDep(ctx, by, p.ref(), p.Dep))
		})

	handle(s, spec{"DELETE /tasks/{id}/deps/{dep}", "removeDep", "Remove one dependency", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *depParams) (*taskAnswer, error) {
			return replyTask(tasks.RemoveDep(ctx, by, p.ref(), p.Dep))
		})
}
