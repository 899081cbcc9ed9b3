package steering

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

func diagnosticsCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:     "diagnostics",
		Short:   "Say why each waiting card waits, and what would free it",
		Example: "  planboard diagnostics",
		Args:    command.Takes(0, 0),
	}, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		found, err := client.Collect(a.Client.Diagnostics(ctx, plan.ID))
		if err != nil {
			return err
		}
		return a.Report(wire.List[wire.Diagnosis]{Items: found}, func() {
			if len(found) == 0 {
				a.Say("No card is held up.")
			}
			// Not a table, which would cut off the fix.
			for _, d := range found {
				a.Say("%s", terminal.Cut(terminal.Line(board.Ref(d.Number)+" "+d.Title), a.Width()))
				a.Print("  Why: " + terminal.Line(d.Detail) + "\n  Fix: " + terminal.Line(d.Fix) + "\n")
			}
		})
	})
}
