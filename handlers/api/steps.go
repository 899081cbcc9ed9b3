package api

import (
	"context"
	"net/http"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) stepRoutes(s section) {
	runs := d.app.Runs

	handleBody(s, spec{"POST /runs/{id}/steps", "reportSteps", "Add to a run's transcript", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *InRun, in wire.StepReport) (*none, error) {
			return &none{}, runs.ReportSteps(ctx, by, p.ID, in)
		})

	type stepsParams struct {
		InRun
		wire.Paging
		After int64   `query:"after" default:"-1" minimum:"-1" doc:"A revision, or 0. Only the steps that have changed since, in the order that they did."`
		Wait  float64 `query:"wait_s" minimum:"0" maximum:"300" doc:"With after: if none has changed yet, wait this many seconds for one."`
	}
	handle(s, spec{"GET /runs/{id}/steps", "listSteps", "Read a run's transcript, or follow it", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *stepsParams) (*answer[wire.Steps], error) {
			if p.After < 0 {
				return reply(runs.Steps(ctx, by, p.ID, p.Paging))
			}
			if p.Cursor != "" {
				return nil, fault.Invalid("cursor", "invalid_value", "does not go with after; pass the revision of the last answer as after")
			}
			ctx, release := d.gate.Hold(ctx, by)
			defer release()
			return reply(runs.StepsAfter(ctx, by, p.ID, p.After, p.Limit, seconds(p.Wait)))
		})

	type inStep struct {
		InRun
		Step string `path:"step" doc:"The step's id."`
	}
	handleBody(s, spec{"POST /runs/{id}/steps/{step}/answer", "answerStep", "Answer a request for permission", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *inStep, in wire.NewStepAnswer) (*answer[wire.Step], error) {
			return reply(runs.AnswerStep(ctx, by, p.ID, p.Step, in))
		})

	type steeringParams struct {
		InRun
		Cursor string  `query:"cursor" doc:"That of the last answer that arrived. Without one, it reads from the claim on."`
		Wait   float64 `query:"wait_s" minimum:"0" maximum:"300" doc:"If nothing has been said yet, wait this many seconds for something."`
	}
	handle(s, spec{"GET /runs/{id}/steering", "readSteering", "Read the comments and answers that a run has had", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *steeringParams) (*answer[wire.Steering], error) {
			ctx, release := d.gate.Hold(ctx, by)
			defer release()
			return reply(runs.Steering(ctx, by, p.ID, p.Cursor, seconds(p.Wait)))
		})

	handleBody(s, spec{"POST /runs/{id}/delivered", "markDelivered", "Say that a run's agent has been given some comments", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *InRun, in wire.DeliveredComments) (*none, error) {
			return &none{}, runs.MarkDelivered(ctx, by, p.ID, in)
		})

	handleBody(s, spec{"PUT /runs/{id}/session", "setSession", "Name the session that a run's agent works in", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InRun, in wire.AgentSession) (*runAnswer, error) {
			return reply(runs.SetSession(ctx, by, p.ID, in))
		})
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }
