package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/wire"
)

// InDoc is the path of a route under one document.
type InDoc struct {
	InPlan
	Name string `path:"name" doc:"Lower-case letters, digits, - and _."`
}

func (p InDoc) ref() documents.Ref { return documents.Ref{PlanID: p.ID, Name: p.Name} }

type docPage struct {
	InDoc
	wire.Paging
}

// ForVerdict is how long a read waits for a reviewer.
type ForVerdict struct {
	Wait float64 `query:"wait_s" minimum:"0" maximum:"300" doc:"While it is up for review, wait this many seconds for the verdict."`
}

func (d *door) documentRoutes() {
	s, service := section{d, "Documents"}, d.app.Docs

	type listParams struct {
		InPlan
		wire.DocFilter
		wire.Paging
	}
	handle(s, spec{"GET /plans/{id}/docs", "listDocs", "List a plan's documents, without their text", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *listParams) (*answer[wire.List[wire.DocInfo]], error) {
			return reply(service.List(ctx, by, p.ID, p.DocFilter, p.Paging))
		})

	handleBody(s, spec{"PUT /plans/{id}/docs/{name}", "writeDoc", "Write a document's next revision, or its first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InDoc, in wire.DocWrite) (*answer[wire.Doc], error) {
			return reply(service.Write(ctx, by, p.ref(), in))
		})

	handle(s, spec{"GET /plans/{id}/docs/{name}", "getDoc", "Read a document", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InDoc) (*answer[wire.Doc], error) {
			return reply(service.Get(ctx, by, p.ref()))
		})

	handle(s, spec{"DELETE /plans/{id}/docs/{name}", "deleteDoc", "Delete a document; it can be restored", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InDoc) (*answer[wire.DocInfo], error) {
			return reply(service.Delete(ctx, by, p.ref(), wire.Optional[int]{}))
		})

	handleBody(s, spec{"POST /plans/{id}/docs/{name}/restore", "restoreDoc", "Restore a deleted document, or an earlier text", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InDoc, in wire.DocRestore) (*answer[wire.Doc], error) {
			return reply(service.Restore(ctx, by, p.ref(), in))
		})

	handle(s, spec{"GET /plans/{id}/docs/{name}/revisions", "listRevisions", "List a document's revisions, newest first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *docPage) (*answer[wire.List[wire.RevisionInfo]], error) {
			return reply(service.Revisions(ctx, by, p.ref(), p.Paging))
		})

	type revisionParams struct {
		InDoc
		Revision int `path:"revision"`
	}
	handle(s, spec{"GET /plans/{id}/docs/{name}/revisions/{revision}", "getRevision", "Read one revision", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *revisionParams) (*answer[wire.Revision], error) {
			return reply(service.Revision(ctx, by, p.ref(), p.Revision))
		})

	type diffParams struct {
		InDoc
		From int `query:"from" minimum:"1" doc:"By default, the revision before to."`
		To   int `query:"to" minimum:"1" doc:"By default, the latest."`
	}
	handle(s, spec{"GET /plans/{id}/docs/{name}/diff", "diffDoc", "Compare two revisions", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *diffParams) (*answer[wire.DocDiff], error) {
			return reply(service.Diff(ctx, by, p.ref(), p.From, p.To))
		})

	d.docReviewRoutes(s)
	d.sessionPlanRoutes(s)
	d.decomposeRoute(s)
}

func (d *door) docReviewRoutes(s section) {
	service := d.app.Docs

	handleBody(s, spec{"POST /plans/{id}/docs/{name}/request-review", "requestDocReview", "Mark a document as ready for review", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InDoc, in wire.ReviewRequest) (*answer[wire.DocInfo], error) {
			return reply(service.RequestReview(ctx, by, p.ref(), in))
		})

	type verdictParams struct {
		InDoc
		ForVerdict
	}
	handle(s, spec{"GET /plans/{id}/docs/{name}/review", "getDocReview", "Read where a document stands, or wait for its verdict", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *verdictParams) (*answer[wire.DocInfo], error) {
			ctx, release := d.gate.Hold(ctx, by)
			defer release()
			return reply(service.Await(ctx, by, p.ref(), p.Wait))
		})

	handleBody(s, spec{"POST /plans/{id}/docs/{name}/approve", "approveDoc", "Approve a revision, and turn it into tasks", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InDoc, in wire.DocApproval) (*answer[wire.ApprovedDoc], error) {
			return reply(service.Approve(ctx, by, p.ref(), in))
		})

	handleBody(s, spec{"POST /plans/{id}/docs/{name}/request-changes", "requestDocChanges", "Send a document back, with a comment", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InDoc, in wire.DocChangeRequest) (*answer[wire.DocInfo], error) {
			return reply(service.RequestChanges(ctx, by, p.ref(), in))
		})

	handleBody(s, spec{"POST /plans/{id}/docs/{name}/apply", "applyDoc", "Turn a document into tasks, or preview that", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InDoc, in wire.DocApply) (*answer[wire.Applied], error) {
			return reply(service.Apply(ctx, by, p.ref(), in))
		})

	handle(s, spec{"GET /plans/{id}/docs/{name}/lines", "listDocLines", "List the lines that have a task, with its state", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *docPage) (*answer[wire.List[wire.DocLine]], error) {
			return reply(service.Lines(ctx, by, p.ref(), p.Paging))
		})
}
