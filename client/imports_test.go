package client_test

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/wire"
)

func callImportRoutes(t *testing.T, c *client.Client) {
	ctx, file := t.Context(), strings.NewReader("- [ ] Paint the door\n")
	plan := ok(c.Import(ctx, file, file.Size(), wire.ImportOptions{}, nil)).Plan
	var exported strings.Builder
	if ok(0, c.Export(ctx, plan.ID, wire.ExportOptions{Format: "csv"}, &exported)); !strings.Contains(exported.String(), "1,Paint the door,todo") {
		t.Errorf("the export is %q", exported.String())
	}
	if undone := ok(c.UndoImport(ctx, plan.ID, ok(c.Imports(ctx, plan.ID))[0].ID, wire.ImportUndo{DryRun: true})); !undone.PlanArchived {
		t.Errorf("the undo is %+v", undone)
	}
	ok(0, c.PurgeTask(ctx, ok(c.TaskByNumber(ctx, plan.ID, 1)).ID))
	ok(0, c.PurgePlan(ctx, plan.ID))
}
