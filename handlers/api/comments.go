package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

type taskPage struct {
	InTask
	wire.Paging
}

// InComment is the path of a comment.
type InComment struct {
	ID string `path:"id" doc:"The comment's id."`
}

func (d *door) commentRoutes() {
	s, tasks := section{d, "Comments"}, d.app.Tasks

	handleBody(s, spec{"POST /tasks/{id}/comments", "addComment", "Comment on a task", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *TaskWrite, in wire.NewComment) (*answer[wire.Comment], error) {
			return reply(tasks.Comment(ctx, by, p.ref(), in))
		})

	handle(s, spec{"GET /tasks/{id}/comments", "listComments", "List a task's comments, oldest first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *taskPage) (*answer[wire.List[wire.Comment]], error) {
			return reply(d.app.Queries.Comments(ctx, by, p.ID, p.Paging))
		})

	handleBody(s, spec{"PATCH /comments/{id}", "updateComment", "Edit a comment of your own", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InComment, in wire.CommentPatch) (*answer[wire.Comment], error) {
			return reply(tasks.EditComment(ctx, by, p.ID, in))
		})

	handle(s, spec{"DELETE /comments/{id}", "deleteComment", "Delete a comment of your own", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InComment) (*answer[wire.Comment], error) {
			return reply(tasks.DeleteComment(ctx, by, p.ID))
		})
}
