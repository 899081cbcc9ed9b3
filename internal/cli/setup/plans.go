package setup

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func plansCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "plans",
		Short:   "List the plans",
		Example: "  planboard plans",
		Args:    command.Takes(0, 0),
	}
	archived := cmd.Flags().Bool("archived", false, "list the archived plans instead")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		var current wire.Plan
		if !a.AsJSON {
			current, _ = a.Plan(ctx) // none need be chosen
		}
		return command.Listing[wire.Plan]{
			Heading: []string{"ID", "NAME", "DONE", "NOTE"},
			Empty:   "No plans. Make one with `planboard init`.",
			Row: func(plan wire.Plan) []string {
				note := ""
				switch {
				case plan.ID == current.ID && plan.Paused:
					note = "current, paused"
				case plan.ID == current.ID:
					note = "current"
				case plan.Paused:
					note = "paused"
				}
				return []string{plan.ID, plan.Name, fmt.Sprintf("%d/%d", plan.Done, plan.Total), note}
			},
		}.Report(a, a.Client.Plans(ctx, command.ArchivedIf(*archived)))
	})
}
