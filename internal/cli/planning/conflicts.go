package planning

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func conflictsCommand() *cobra.Command {
	var in wire.Resolve
	cmd := &cobra.Command{
		Use:     "conflicts [CONFLICT...]",
		Short:   "List the plan's conflicts with their fixes, and apply those",
		Example: "  planboard conflicts\n  planboard conflicts capacity_exceeded:ana --apply",
	}
	planningFlags(cmd, &in.Planning)
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		in.IDs = a.Args
		out, err := a.Client.ResolveConflicts(ctx, plan.ID, in)
		if err != nil {
			return err
		}
		return a.Report(out, func() {
			for _, c := range out.Items {
				a.Say("%s", c.ID)
				a.Say("  What: %s", c.Detail)
				a.Say("  Fix:  %s", c.Fix)
			}
			if len(out.Items) == 0 {
				a.Say("Nothing is in conflict.")
				return
			}
			a.Say("That leaves %s.", say.Count(len(out.Remaining), "conflict"))
			printHowToApply(a, out.Planned, "")
		})
	})
}
