package client_test

import (
	"testing"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/wire"
)

func callTeamRoutes(t *testing.T, c *client.Client) {
	ctx := t.Context()
	id := ok(c.CreatePlan(ctx, wire.NewPlan{Name: "planned"})).ID
	ok(c.DescribeAgent(ctx, "ana", wire.AgentPatch{}))
	ok(c.Agent(ctx, "ana"))
	ok(c.Allocate(ctx, id, wire.Allocate{}))
	ok(c.Schedule(ctx, id, wire.ScheduleSearch{}))
	ok(c.Forecast(ctx, id))
	ok(client.Collect(c.Conflicts(ctx, id)))
	ok(c.ResolveConflicts(ctx, id, wire.Resolve{}))
	ok(c.Progress(ctx, id))
	ok(c.Outlook(ctx, id, wire.OutlookQuery{Seed: 1}))
	ok(c.OutlookRecord(ctx, id))
	ok(c.Merge(ctx, id, wire.Merge{Proposals: make([]wire.Proposal, 2)}))
	ok(c.RemoveAgent(ctx, "ana"))

	ok(c.DeclareResource(ctx, id, "gpu/0", 2))
	sent := ok(c.SendMessage(ctx, id, wire.NewMessage{Type: wire.ResourceRequest, Resource: "GPU/0"}))
	if inbox := ok(c.Messages(ctx, id, wire.MessageFilter{WaitS: 5})); len(inbox) != 1 || inbox[0].Type != wire.ResourceGrant {
		t.Errorf("the inbox has %+v", inbox)
	}
	ok(c.Negotiation(ctx, id, sent.ID))
	ok(client.Collect(c.Negotiations(ctx, id)))
	if resources := ok(client.Collect(c.Resources(ctx, id))); len(resources) != 1 || resources[0].Units != 2 {
		t.Errorf("the resources are %+v", resources)
	}
	ok(c.ForgetResource(ctx, id, "gpu/0"))
}
