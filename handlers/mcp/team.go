package mcp

import (
	"cmp"
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) teamTools() {
	add(d, tool{
		name: "kanban_team", to: members, overwrites: true,
		about: "Join the team, or say what you can do, to get tasks that need it; or leave, which frees your tasks. " +
			"With no arguments it changes nothing, and lists the team.",
		args: listing{
			notes: map[string]string{
				"capacity": "The effort that you can be given.",
				"slots":    "Tasks at once.",
			},
		},
	}, d.team)

	add(d, tool{
		name: "kanban_planner", to: workers,
		about: "Ask who should do what, and when it will be done. allocate gives out unassigned tasks by skill and load; schedule finds the soonest finish; " +
			"resolve lists conflicts with their fixes. Each is a preview until you repeat it with apply and its `basis`.",
		args: listing{
			required:    []string{"action"},
			undescribed: fieldsOf[wire.Allocate](),
			notes: map[string]string{
				"agents":    "All by default.",
				"parent_id": "Allocate only its subtasks.",
			},
			choices: map[string][]string{"action": plannerActions},
		},
	}, d.planner)

	add(d, tool{
		name: "kanban_send", to: workers,
		about: "Message other agents. task_offer offers task_id `to` a peer, or to all as an auction; answer with task_bid, reply_to and accept or bid. " +
			"plan_proposal puts a doc or assignments to `voters`; vote with plan_proposal, reply_to and accept. resource_request waits its turn for a resource_grant. " +
			"status_update says something, or with reply_to and close withdraws or gives back. Then wait with kanban_messages.",
		args: listing{
			required:    []string{"type"},
			unlisted:    []string{"from", "tasks"},
			undescribed: fieldsOf[wire.NewMessage](),
			notes: map[string]string{
				"reply_to": "A negotiation_id.",
				"bid":      "The highest wins.",
				"doc":      "A plan document that lists cards to add.",
			},
		},
	}, d.send)

	add(d, tool{
		name: "kanban_messages", to: viewers, reads: true,
		about: "Read your messages, oldest first, or wait for one. Pass the last `seq` as since. Answer with kanban_send.",
	}, d.messages)

	type mergeArgs struct {
		inPlan
		wire.Merge
	}
	add(d, tool{
		name: "kanban_merge", to: members,
		about: "Unite several agents' plan documents in a new draft, with duplicates joined and contradictions listed. Then ask for its review, or put it to a vote with kanban_send.",
		args: listing{
			required: []string{"docs"},
			unlisted: []string{"proposals", "dry_run"},
			notes:    map[string]string{"docs": "Names of plans from write_plan."},
		},
	}, func(ctx context.Context, by auth.Actor, in mergeArgs) (wire.Merged, error) {
		planID, err := d.plan(ctx, by, in.inPlan)
		if err != nil {
			return wire.Merged{}, err
		}
		return d.app.Team.Merge(ctx, by, planID, in.Merge)
	})
}

type teamArgs struct {
	Capabilities wire.Optional[[]string] `json:"capabilities,omitzero"`
	Capacity     wire.Optional[float64]  `json:"capacity,omitzero"`
	Slots        wire.Optional[int]      `json:"slots,omitzero"`
	paged
	Leave bool `json:"leave"`
}

// briefAgent cuts the instructions, which alone can be longer than a result. A claim has all of them.
func briefAgent(agent wire.AgentInfo) wire.AgentInfo {
	agent.Instructions = say.Cut(agent.Instructions, 100)
	return agent
}

func (d *door) team(ctx context.Context, by auth.Actor, in teamArgs) (any, error) {
	switch {
	case in.Leave:
		return d.app.Team.Leave(ctx, by, by.Name)
	case in.Capabilities.Given || in.Capacity.Given || in.Slots.Given:
		agent, err := d.app.Agents.Describe(ctx, by, by.Name, wire.AgentPatch{Capabilities: in.Capabilities, Capacity: in.Capacity, Slots: in.Slots})
		return briefAgent(agent), err
	}
	return page(maxItems, maxResultBytes, func(limit int) (wire.List[wire.AgentInfo], error) {
		team, err := d.app.Agents.List(ctx, by, wire.Paging{Limit: limit, Cursor: in.Cursor})
		for i, agent := range team.Items {
			team.Items[i] = briefAgent(agent)
		}
		return team, err
	})
}

var plannerActions = []string{"allocate", "schedule", "resolve", "forecast", "progress", "resources"}

type plannerArgs struct {
	inPlan
	wire.Allocate
	Action string `json:"action"`
	Steps  int64  `json:"steps" doc:"From a schedule, to get it again."`
}

func (d *door) planner(ctx context.Context, by auth.Actor, in plannerArgs) (any, error) {
	planID, err := d.plan(ctx, by, in.inPlan)
	if err := cmp.Or(err, d.resolve(ctx, by, in.inPlan, "parent_id", &in.ParentID)); err != nil {
		return nil, err
	}
	switch team := d.app.Team; in.Action {
	case "allocate":
		return team.Allocate(ctx, by, planID, in.Allocate)
	case "schedule":
		return team.Schedule(ctx, by, planID, wire.ScheduleSearch{Steps: in.Steps, Planning: in.Planning})
	case "resolve":
		return team.Resolve(ctx, by, planID, wire.Resolve{Planning: in.Planning})
	case "forecast":
		return team.Forecast(ctx, by, planID)
	case "progress":
		return team.Progress(ctx, by, planID)
	case "resources":
		return team.Resources(ctx, by, planID, wire.Paging{})
	}
	return nil, input.CheckChoice("action", in.Action, plannerActions)
}

type sendArgs struct {
	inPlan
	wire.NewMessage
}

func (d *door) send(ctx context.Context, by auth.Actor, in sendArgs) (wire.Sent, error) {
	planID, err := d.plan(ctx, by, in.inPlan)
	err = cmp.Or(err, d.resolve(ctx, by, in.inPlan, "task_id", &in.TaskID))
	for i := 0; err == nil && i < min(len(in.Assignments), board.MaxBatch); i++ {
		err = d.resolve(ctx, by, in.inPlan, "assignments", &in.Assignments[i].TaskID)
	}
	if err != nil {
		return wire.Sent{}, err
	}
	return d.app.Team.Send(ctx, by, planID, in.NewMessage)
}

type messagesArgs struct {
	inPlan
	Since         int64   `json:"since"`
	WaitS         float64 `json:"wait_s" doc:"50 at most."`
	NegotiationID string  `json:"negotiation_id" doc:"Read this one instead, with what it proposes."`
}

func (d *door) messages(ctx context.Context, by auth.Actor, in messagesArgs) (any, error) {
	planID, err := d.plan(ctx, by, in.inPlan)
	if err != nil {
		return nil, err
	}
	if in.NegotiationID != "" {
		return d.app.Team.Negotiation(ctx, by, planID, in.NegotiationID)
	}
	ctx, release := d.gate.Hold(ctx, by)
	defer release()
	filter := wire.MessageFilter{Since: in.Since, WaitS: min(in.WaitS, maxWaitS)}
	return page(maxItems, maxResultBytes, func(limit int) (wire.List[wire.Message], error) {
		list, err := d.app.Team.Messages(ctx, by, planID, filter, wire.Paging{Limit: limit})
		list.Next, filter.WaitS = "", 0
		return list, err
	})
}
