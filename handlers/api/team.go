package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

type pageOfPlan struct {
	InPlan
	wire.Paging
}

// inPlan makes the handler of a route whose operation takes a plan and a body.
func inPlan[B, A any](operation func(context.Context, auth.Actor, string, B) (A, error)) func(context.Context, auth.Actor, *InPlan, B) (*answer[A], error) {
	return func(ctx context.Context, by auth.Actor, p *InPlan, in B) (*answer[A], error) {
		return reply(operation(ctx, by, p.ID, in))
	}
}

// listOfPlan makes the handler of a route whose operation lists something of a plan's.
func listOfPlan[A any](operation func(context.Context, auth.Actor, string, wire.Paging) (A, error)) func(context.Context, auth.Actor, *pageOfPlan) (*answer[A], error) {
	return func(ctx context.Context, by auth.Actor, p *pageOfPlan) (*answer[A], error) {
		return reply(operation(ctx, by, p.ID, p.Paging))
	}
}

func (d *door) plannerRoutes() {
	s, team := section{d, "Planner"}, d.app.Team

	handleBody(s, spec{"POST /plans/{id}/allocate", "allocate", "Say who should do the tasks that nobody has, or assign them", http.StatusOK}, inPlan(team.Allocate))
	handleBody(s, spec{"POST /plans/{id}/schedule", "schedule", "Search for the schedule that finishes soonest, or apply it", http.StatusOK}, inPlan(team.Schedule))
	handle(s, spec{"GET /plans/{id}/forecast", "getForecast", "Say what will happen when, as the plan stands", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan) (*answer[wire.Schedule], error) {
			return reply(team.Forecast(ctx, by, p.ID))
		})
	handle(s, spec{"GET /plans/{id}/conflicts", "listConflicts", "List a plan's conflicts, each with a fix", http.StatusOK}, listOfPlan(team.Conflicts))
	handleBody(s, spec{"POST /plans/{id}/conflicts/resolve", "resolveConflicts", "Preview or apply the fixes", http.StatusOK}, inPlan(team.Resolve))
	handle(s, spec{"GET /plans/{id}/progress", "getProgress", "Say how far a plan has got, in all and for each agent", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan) (*answer[wire.Progress], error) {
			return reply(team.Progress(ctx, by, p.ID))
		})
	type outlookParams struct {
		InPlan
		wire.OutlookQuery
	}
	handle(s, spec{"GET /plans/{id}/outlook", "getOutlook", "Say when tasks will be done and what they will cost, from the plan's history", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *outlookParams) (*answer[wire.Outlook], error) {
			return reply(team.Outlook(ctx, by, p.ID, p.OutlookQuery))
		})
	handle(s, spec{"GET /plans/{id}/outlook/record", "getOutlookRecord", "Say how the outlook would have done at past dates", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan) (*answer[wire.OutlookRecord], error) {
			return reply(team.OutlookRecord(ctx, by, p.ID))
		})
	handleBody(s, spec{"POST /plans/{id}/merge", "mergeProposals", "Unite several sets of cards in a draft document", http.StatusOK}, inPlan(team.Merge))

	type agentParams struct {
		Name string `path:"name" doc:"The token's own name, unless it is an admin's."`
	}
	handleBody(s, spec{"PATCH /agents/{name}", "describeAgent", "Change capabilities, capacity, slots or instructions, and keep the rest", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *agentParams, in wire.AgentPatch) (*answer[wire.AgentInfo], error) {
			return reply(d.app.Agents.Describe(ctx, by, p.Name, in))
		})
	handle(s, spec{"DELETE /agents/{name}", "removeAgent", "Take an agent off the team, and free its tasks", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *agentParams) (*answer[wire.Leaver], error) {
			return reply(team.Leave(ctx, by, p.Name))
		})
}

func (d *door) messageRoutes() {
	s, team := section{d, "Messages and resources"}, d.app.Team

	handleBody(s, spec{"POST /plans/{id}/messages", "sendMessage", "Offer, bid, propose, vote, ask for a resource, or say something", http.StatusCreated}, inPlan(team.Send))

	type messageParams struct {
		InPlan
		wire.MessageFilter
		wire.Paging
	}
	handle(s, spec{"GET /plans/{id}/messages", "listMessages", "Read messages, or wait for the next", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *messageParams) (*answer[wire.List[wire.Message]], error) {
			ctx, release := d.gate.Hold(ctx, by)
			defer release()
			return reply(team.Messages(ctx, by, p.ID, p.MessageFilter, p.Paging))
		})

	handle(s, spec{"GET /plans/{id}/negotiations", "listNegotiations", "List the offers, auctions, votes and leases that are open", http.StatusOK}, listOfPlan(team.Negotiations))

	type negotiationParams struct {
		InPlan
		Negotiation string `path:"negotiation" doc:"A message's negotiation_id."`
	}
	handle(s, spec{"GET /plans/{id}/negotiations/{negotiation}", "getNegotiation", "Read a negotiation, with what it proposes", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *negotiationParams) (*answer[wire.Negotiation], error) {
			return reply(team.Negotiation(ctx, by, p.ID, p.Negotiation))
		})

	handle(s, spec{"GET /plans/{id}/resources", "listResources", "List resources, with who holds each and who waits", http.StatusOK}, listOfPlan(team.Resources))

	type resourceParams struct {
		InPlan
		Name string `path:"name" doc:"In any case."`
	}
	handleBody(s, spec{"PUT /plans/{id}/resources/{name}", "declareResource", "Say how many units a resource has", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *resourceParams, in wire.ResourceUnits) (*answer[wire.Resource], error) {
			return reply(team.Declare(ctx, by, p.ID, p.Name, in))
		})
	handle(s, spec{"DELETE /plans/{id}/resources/{name}", "forgetResource", "Undeclare a resource, which then has one unit", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *resourceParams) (*answer[wire.Resource], error) {
			return reply(team.Forget(ctx, by, p.ID, p.Name))
		})
}
