package client_test

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func callFeatureRoutes(t *testing.T, c *client.Client) {
	ctx := t.Context()
	plan := ok(c.CreatePlan(ctx, wire.NewPlan{Name: "feature", Template: "agents"}))
	ok(c.WriteDoc(ctx, plan.ID, "long", wire.DocWrite{Content: wire.Set("- [ ] parent\n" + strings.Repeat("  - [ ] part\n", 101))}))
	made := ok(c.ApplyDoc(ctx, plan.ID, "long", wire.DocApply{})).Created
	for i, ref := range []client.FeatureRef{{ParentID: made[0].ID}, {PlanID: plan.ID, Doc: "long"}} {
		ok(c.UpdateTask(ctx, made[i+1].ID, apptest.Fields[wire.TaskPatch](t, `"status": "review"`)))
		cards := ok(c.Feature(ctx, ref)).Cards
		expect.Same(t, len(cards), 101+i)
		approved := ok(c.ApproveFeature(ctx, ref, wire.FeatureApproval{Cards: []wire.SeenCard{cards[i].Seen()}}))
		expect.Same(t, approved[0].State, wire.StateDone)
		expect.Same(t, len(ok(c.RecheckFeature(ctx, ref))), 0)
	}
}
