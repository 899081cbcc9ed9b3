package api

import (
	"context"
	"mime"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/tasks"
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

func (d *door) attachmentRoutes() {
	s, a := section{d, "Attachments"}, d.app

	handleBody(s, spec{"POST /tasks/{id}/attachments", "addAttachment", "Store a file with a task", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *TaskWrite, in wire.NewAttachment) (*answer[wire.Attachment], error) {
			return reply(a.Tasks.Attach(ctx, by, p.ref(), in))
		})

	handle(s, spec{"GET /tasks/{id}/attachments", "listAttachments", "List a task's files, oldest first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InTask) (*answer[wire.List[wire.Attachment]], error) {
			return reply(a.Queries.Attachments(ctx, by, p.ID))
		})

	type params struct {
		InTask
		Attachment string `path:"attachment" doc:"The attachment's id."`
	}
	type file struct {
		Type        string `header:"Content-Type"`
		Disposition string `header:"Content-Disposition"`
		Policy      string `header:"Content-Security-Policy"`
		Body        []byte `contentType:"application/octet-stream"`
	}
	handle(s, spec{"GET /tasks/{id}/attachments/{attachment}", "getAttachment", "Download a file", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *params) (*file, error) {
			stored, err := a.Queries.Attachment(ctx, by, p.ID, p.Attachment)
			mediaType, disposition := "application/octet-stream", "attachment"
			if tasks.IsPicture(stored.MediaType) {
				mediaType, disposition = stored.MediaType, "inline"
			}
			disposition = mime.FormatMediaType(disposition, map[string]string{"filename": stored.Name})
			return &file{mediaType, disposition, "sandbox; default-src 'none'; frame-ancestors 'none'", stored.Content}, err
		})

	handle(s, spec{"DELETE /tasks/{id}/attachments/{attachment}", "deleteAttachment", "Delete a file", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *params) (*answer[wire.Attachment], error) {
			return reply(a.Tasks.Detach(ctx, by, tasks.Ref{ID: p.ID}, p.Attachment))
		})
}
