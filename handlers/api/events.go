package api

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/wire"
)

// InLog is the path of a plan's log, and the epoch that its reader expects.
type InLog struct {
	InPlan
	Epoch int `query:"epoch" minimum:"1" doc:"The plan's epoch as you know it. If it has changed, the answer is 409 log_reset."`
}

func (d *door) eventRoutes() {
	s := section{d, "Events"}

	type listParams struct {
		InLog
		Since int64   `query:"since" minimum:"0" doc:"The seq of the last event that you have; 0 by default."`
		Wait  float64 `query:"wait_s" minimum:"0" maximum:"300" doc:"If there is no event yet, wait this many seconds for one."`
		wire.Paging
	}
	handle(s, spec{"GET /plans/{id}/events", "listEvents", "Read a plan's log, or wait for its next event", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *listParams) (*answer[wire.List[json.RawMessage]], error) {
			ctx, release := d.gate.Hold(ctx, by, p.ID)
			defer release()
			from := feed.Position{Since: wire.Set(p.Since), Epoch: p.Epoch}
			return reply(d.app.Feed.Read(ctx, by, p.ID, from, p.Paging, time.Duration(p.Wait*float64(time.Second))))
		})

	type liveParams struct {
		InLog
		Since int64     `query:"since" minimum:"0" doc:"The seq of the last event that you have. Without it, only new events come."`
		Role  wire.Role `query:"role" doc:"With it, the socket closes with 4403 once you have less than this role on the plan."`
	}
	socket := s.operation(spec{"GET /plans/{id}/live", "followEvents", "Follow a plan's log over a websocket", http.StatusSwitchingProtocols})
	socket.Description = "Each text message is one Event, each once and in order. The socket closes with 4401 when its " +
		"token is revoked, with 4404 when it loses the plan, and with 4409 when the log is reset. After any other close, connect again with since."
	register(s, socket, func(_ context.Context, x *exchange, p *liveParams) (*huma.StreamResponse, error) {
		// An empty stream keeps huma from writing to the connection, which the socket has taken.
		return &huma.StreamResponse{Body: func(huma.Context) {}}, d.sockets.Events(x.w, x.r, x.by, p.ID)
	})

	handle(s, spec{"GET /tasks/{id}/events", "listTaskEvents", "Read a task's history, newest first", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *taskPage) (*answer[wire.List[wire.Event]], error) {
			return reply(d.app.Queries.History(ctx, by, p.ID, p.Paging))
		})
}
