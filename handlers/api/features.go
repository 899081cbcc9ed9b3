package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/review/feature"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) featureRoutes() {
	s, review := section{d, "Features"}, d.app.Review

	handle(s, spec{"GET /plans/{id}/docs/{name}/feature", "getDocFeature", "Read a document's cards for review, with the check on the whole", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *docPage) (*answer[wire.Feature], error) {
			return reply(review.Feature(ctx, by, p.feature(), p.Paging))
		})

	handleBody(s, spec{"POST /plans/{id}/docs/{name}/feature/approve", "approveDocFeature", "Approve a document's cards as they were seen, all or none", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InDoc, in wire.FeatureApproval) (*answer[wire.List[wire.Task]], error) {
			return reply(review.ApproveFeature(ctx, by, p.feature(), in))
		})

	handle(s, spec{"POST /plans/{id}/docs/{name}/feature/recheck", "recheckDocFeature", "Have a document's cards merged and checked again", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InDoc) (*answer[wire.List[wire.Whole]], error) {
			return reply(review.RecheckFeature(ctx, by, p.feature()))
		})

	type parentParams struct {
		InTask
		wire.Paging
	}
	handle(s, spec{"GET /tasks/{id}/feature", "getTaskFeature", "Read a task's subtasks for review, with the check on the whole", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *parentParams) (*answer[wire.Feature], error) {
			return reply(review.Feature(ctx, by, p.feature(), p.Paging))
		})

	handleBody(s, spec{"POST /tasks/{id}/feature/approve", "approveTaskFeature", "Approve a task's subtasks as they were seen, all or none", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InTask, in wire.FeatureApproval) (*answer[wire.List[wire.Task]], error) {
			return reply(review.ApproveFeature(ctx, by, p.feature(), in))
		})

	handle(s, spec{"POST /tasks/{id}/feature/recheck", "recheckTaskFeature", "Have a task's subtasks merged and checked again", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InTask) (*answer[wire.List[wire.Whole]], error) {
			return reply(review.RecheckFeature(ctx, by, p.feature()))
		})
}

func (p InDoc) feature() feature.Ref { return feature.Ref{PlanID: p.ID, Doc: p.Name} }

func (p InTask) feature() feature.Ref { return feature.Ref{ParentID: p.ID} }
