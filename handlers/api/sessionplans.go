package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/wire"
)

// InSession is the path of a route to the caller's own session plan.
type InSession struct {
	InPlan
	SessionID string `query:"session_id" doc:"Tells apart the sessions that share a token. A run's token has one session."`
}

func (p InSession) ref(by auth.Actor) documents.Ref {
	return documents.SessionRef(by, p.ID, p.SessionID)
}

func (d *door) sessionPlanRoutes(s section) {
	service := d.app.Docs

	handleBody(s, spec{"PUT /plans/{id}/session-plan", "writeSessionPlan", "Write this session's own plan", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InSession, in wire.SessionPlanWrite) (*answer[wire.Doc], error) {
			return reply(service.WriteSessionPlan(ctx, by, p.ref(by), in))
		})

	type readParams struct {
		InSession
		ForVerdict
	}
	handle(s, spec{"GET /plans/{id}/session-plan", "getSessionPlan", "Read this session's plan, or wait for its verdict", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *readParams) (*answer[wire.Doc], error) {
			ctx, release := d.gate.Hold(ctx, by)
			defer release()
			return reply(service.GetJudged(ctx, by, p.ref(by), p.Wait))
		})

	handleBody(s, spec{"POST /plans/{id}/session-plan/request-review", "requestSessionPlanReview", "Mark this session's plan as ready for review", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InSession, in wire.ReviewRequest) (*answer[wire.DocInfo], error) {
			return reply(service.RequestReview(ctx, by, p.ref(by), in))
		})
}
