package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) agentRoutes() {
	s, agents, runs := section{d, "Agents"}, d.app.Agents, d.app.Runs

	type agentParams struct {
		Name string `path:"name" doc:"The token's own name, unless it is an admin's."`
	}
	handleBody(s, spec{"PUT /agents/{name}", "registerAgent", "Say what an agent can do", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *agentParams, in wire.Registration) (*answer[wire.AgentInfo], error) {
			return reply(agents.Register(ctx, by, p.Name, in))
		})

	handleBody(s, spec{"PUT /agents/{name}/pause", "pauseAgent", "Say why an agent is taking no work for a while", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *agentParams, in wire.NewAgentPause) (*answer[wire.AgentInfo], error) {
			return reply(agents.Pause(ctx, by, p.Name, in))
		})

	handle(s, spec{"DELETE /agents/{name}/presence", "signOffAgent", "Say that an agent has stopped on purpose", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *agentParams) (*answer[wire.AgentInfo], error) {
			return reply(agents.SignOff(ctx, by, p.Name))
		})

	type anyAgent struct {
		Name string `path:"name" doc:"The agent's name."`
	}
	handle(s, spec{"GET /agents/{name}", "getAgent", "Read an agent, with its record", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *anyAgent) (*answer[wire.AgentProfile], error) {
			return reply(agents.Get(ctx, by, p.Name))
		})

	handle(s, spec{"GET /agents", "listAgents", "List agents, and what each is working on", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *wire.Paging) (*answer[wire.List[wire.AgentInfo]], error) {
			return reply(agents.List(ctx, by, *p))
		})

	type planPage struct {
		InPlan
		wire.Paging
	}
	handle(s, spec{"GET /plans/{id}/assignees", "listAssignees", "List who has a plan's tasks", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *planPage) (*answer[wire.List[wire.Assignee]], error) {
			return reply(agents.Assignees(ctx, by, p.ID, p.Paging))
		})

	handle(s, spec{"GET /plans/{id}/diagnostics", "listDiagnostics", "Say why each waiting task waits", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *planPage) (*answer[wire.List[wire.Diagnosis]], error) {
			return reply(runs.Diagnostics(ctx, by, p.ID, p.Paging))
		})

	handle(s, spec{"GET /plans/{id}/spent", "getSpent", "Read what a plan's runs are using, against its caps", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan) (*answer[wire.Spent], error) {
			return reply(runs.Spent(ctx, by, p.ID))
		})

	type digestParams struct {
		InPlan
		Since string `query:"since" doc:"A time in RFC 3339, or how long ago, such as 12h or 7d; 24h by default."`
	}
	handle(s, spec{"GET /plans/{id}/digest", "getDigest", "Say what finished, failed, waits for a person and was spent", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *digestParams) (*answer[wire.Digest], error) {
			return reply(runs.Digest(ctx, by, p.ID, p.Since))
		})
}
