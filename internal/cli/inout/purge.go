package inout

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
)

func purgeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "purge [ID]",
		Short: "Delete a card for good, or with --whole-plan a plan",
		Long: `Delete a card for good, with its comments, runs and files, and blank its events:
for when a secret was pasted. Only a backup can undo it.`,
		Example: "  planboard purge 12 --yes\n  planboard purge --whole-plan --plan scratch --yes",
		Args:    command.Takes(0, 1), ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	whole := cmd.Flags().Bool("whole-plan", false, "purge the plan that --plan names")
	yes := cmd.Flags().Bool("yes", false, "do it; without this, the command only says what it would purge")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		if *whole == (a.Arg(0) != "") || *whole && !cmd.Flags().Changed("plan") {
			return command.Usagef("give a card's ID, or --whole-plan with --plan")
		}
		var what, id string
		purge := a.Client.PurgeTask
		if *whole {
			plan, err := a.Plan(ctx)
			what, id, purge = "the plan "+command.Quoted(plan.Name), plan.ID, a.Client.PurgePlan
			if err != nil {
				return err
			}
		} else {
			task, err := a.Card(ctx, a.Arg(0))
			what, id = board.Ref(task.Number), task.ID
			if err != nil {
				return err
			}
		}
		if !*yes {
			return command.Usagef("this would delete %s for good; add --yes to do it", what)
		}
		if err := purge(ctx, id); err != nil {
			return err
		}
		return a.Report(struct {
			ID string `json:"id"`
		}{id}, func() { a.Say("Purged %s", what) })
	})
}
