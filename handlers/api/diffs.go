package api

import (
	"context"
	"io"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) diffRoutes() {
	s, review := section{d, "Diffs and threads"}, d.app.Review

	type diffParams struct {
		InTask
		wire.DiffQuery
	}
	handle(s, spec{"GET /tasks/{id}/diff", "getDiff", "List the files that a task's work changes", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *diffParams) (*answer[wire.Diff], error) {
			return reply(review.Diff(ctx, by, p.ID, p.DiffQuery))
		})

	handle(s, spec{"GET /tasks/{id}/diff/file", "getDiffFile", "Read one changed file's hunks, without the list", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *diffParams) (*answer[wire.DiffFile], error) {
			return reply(review.File(ctx, by, p.ID, p.DiffQuery))
		})

	type contentParams struct {
		InTask
		wire.ContentQuery
	}
	handleDownload(s, spec{"GET /tasks/{id}/diff/content", "getDiffContent", "Download a changed file, as it is or as it was", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *contentParams) (files.Download, error) {
			content, err := review.Content(ctx, by, p.ID, p.Commit, p.Path, p.Side)
			return content.Download(), err
		})

	handleBody(s, spec{"PUT /tasks/{id}/diff/viewed", "markViewed", "Mark a changed file as viewed, or take the mark off", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InTask, in wire.ViewedFile) (*answer[wire.ViewedFile], error) {
			return reply(review.MarkViewed(ctx, by, p.ID, in))
		})

	handleFile(s, spec{"POST /runs/{id}/contents", "uploadContents", "Store a zip of the files that a run changed, before and after", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InRun, body io.Reader) (*answer[wire.StoredContents], error) {
			return reply(d.app.Runs.StoreContents(ctx, by, p.ID, files.From("", body)))
		})

	d.threadRoutes(s)
}

// InThread names a thread.
type InThread struct {
	ID string `path:"id" doc:"The thread's id."`
}

func (d *door) threadRoutes(s section) {
	review := d.app.Review

	type listParams struct {
		InTask
		wire.ThreadQuery
	}
	handle(s, spec{"GET /tasks/{id}/threads", "listThreads", "List the threads on a task's lines, oldest first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *listParams) (*answer[wire.List[wire.Thread]], error) {
			return reply(review.Threads(ctx, by, p.ID, p.ThreadQuery))
		})

	handle(s, spec{"GET /threads/{id}", "getThread", "Read a thread", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InThread) (*answer[wire.Thread], error) {
			return reply(review.Thread(ctx, by, p.ID))
		})

	handleBody(s, spec{"POST /threads/{id}/replies", "replyToThread", "Reply in a thread", http.StatusCreated},
		func(ctx context.Context, by auth.Actor, p *InThread, in wire.NewReply) (*answer[wire.ThreadReply], error) {
			return reply(review.Reply(ctx, by, p.ID, in))
		})

	handleBody(s, spec{"PATCH /threads/{id}", "updateThread", "Resolve a thread, or open it again", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InThread, in wire.ThreadPatch) (*answer[wire.Thread], error) {
			return reply(review.Resolve(ctx, by, p.ID, in))
		})
}
