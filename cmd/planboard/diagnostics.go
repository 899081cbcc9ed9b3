package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

func diagnosticsCommand() *cobra.Command {
	return withAction(&cobra.Command{
		Use:     "diagnostics",
		Short:   "Say why each waiting card waits, and what would free it",
		Example: "  planboard diagnostics",
		Args:    takes(0, 0),
	}, func(ctx context.Context, a *action) error {
		plan, err := a.plan(ctx)
		if err != nil {
			return err
		}
		found, err := client.Collect(a.client.Diagnostics(ctx, plan.ID))
		if err != nil {
			return err
		}
		return a.report(wire.List[wire.Diagnosis]{Items: found}, func() {
			if len(found) == 0 {
				a.say("No card is held up.")
			}
			// Not a table, which would cut off the fix.
			for _, d := range found {
				a.say("%s", terminal.Cut(terminal.Line(board.Ref(d.Number)+" "+d.Title), a.width()))
				a.out.print("  Why: " + terminal.Line(d.Detail) + "\n  Fix: " + terminal.Line(d.Fix) + "\n")
			}
		})
	})
}
