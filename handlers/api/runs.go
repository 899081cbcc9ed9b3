package api

import (
	"context"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

// InRun is the path of a route under one run.
type InRun struct {
	ID string `path:"id" doc:"The run's id."`
}

type runAnswer = answer[wire.Run]

func (d *door) runRoutes() {
	s, runs := section{d, "Runs"}, d.app.Runs

	handleBody(s, spec{"POST /plans/{id}/claim", "claim", "Take the next ready task; 204 if there is none", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.Claim) (*huma.StreamResponse, error) {
			ctx, release := d.gate.Hold(ctx, by)
			defer release()
			claimed, err := runs.Claim(ctx, by, p.ID, in)
			return &huma.StreamResponse{Body: func(w huma.Context) {
				if claimed == nil {
					w.SetStatus(http.StatusNoContent)
					return
				}
				w.SetHeader("Content-Type", jsonType)
				_ = d.huma.Marshal(w.BodyWriter(), jsonType, claimed) // fails only if the caller has gone
			}}, err
		})
	claim := d.operations[len(d.operations)-1]
	claim.Responses["200"].Content = jsonContent(d, reflect.TypeFor[wire.Claimed]())
	claim.Responses["204"] = &huma.Response{Description: "Nothing is ready."}

	handleBody(s, spec{"POST /runs/{id}/heartbeat", "heartbeat", "Renew a run's lease", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InRun, in wire.Heartbeat) (*runAnswer, error) {
			return reply(runs.Heartbeat(ctx, by, p.ID, in))
		})

	handleBody(s, spec{"POST /runs/{id}/complete", "completeRun", "End a run with its work done", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InRun, in wire.Completion) (*runAnswer, error) {
			return reply(runs.Complete(ctx, by, p.ID, in))
		})

	handleBody(s, spec{"POST /runs/{id}/fail", "failRun", "End a run without its work done", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InRun, in wire.Failure) (*runAnswer, error) {
			return reply(runs.Fail(ctx, by, p.ID, in))
		})

	handleBody(s, spec{"POST /runs/{id}/block", "blockRun", "End a run that needs a person", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InRun, in wire.RunBlock) (*runAnswer, error) {
			return reply(runs.Block(ctx, by, p.ID, in))
		})

	handleBody(s, spec{"POST /runs/{id}/handoff", "handOffRun", "Report the work of a run that someone else has ended", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InRun, in wire.Handoff) (*runAnswer, error) {
			return reply(runs.HandOff(ctx, by, p.ID, in))
		})

	handle(s, spec{"GET /runs/{id}", "getRun", "Read a run", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InRun) (*runAnswer, error) {
			return reply(runs.Get(ctx, by, p.ID))
		})

	handle(s, spec{"GET /tasks/{id}/runs", "listRuns", "List a task's runs, oldest first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *taskPage) (*answer[wire.List[wire.Run]], error) {
			return reply(runs.List(ctx, by, p.ID, p.Paging))
		})

	d.outputRoutes(s)
	d.stepRoutes(s)
}

func (d *door) outputRoutes(s section) {
	runs := d.app.Runs

	handleBody(s, spec{"POST /runs/{id}/log", "appendLog", "Store a piece of a run's output", http.StatusNoContent},
		func(ctx context.Context, by auth.Actor, p *InRun, in wire.LogChunk) (*none, error) {
			return &none{}, runs.AppendLog(ctx, by, p.ID, in)
		})

	type logParams struct {
		InRun
		Offset int64   `query:"offset" minimum:"0" doc:"The next value of the answer before."`
		Wait   float64 `query:"wait_s" minimum:"0" maximum:"300" doc:"If there is no output yet, wait this many seconds for some."`
	}
	handle(s, spec{"GET /runs/{id}/log", "readLog", "Read a run's output", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *logParams) (*answer[wire.Log], error) {
			ctx, release := d.gate.Hold(ctx, by)
			defer release()
			return reply(runs.Log(ctx, by, p.ID, p.Offset, seconds(p.Wait)))
		})

	d.artifactRoutes(s)
}
