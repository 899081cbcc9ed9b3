package reviewing

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
)

func takeBranchCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:   "take-branch ID",
		Short: "Review what was pushed to a card's branch",
		Long: `Review what was pushed to a card's branch after its last run.

The card goes back to the queue, and loses any approval. A runner takes the
branch as it is on the remote, runs the check, and returns the card to review.`,
		Example:           "  planboard take-branch 12",
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		task, err = a.Client.TakeBranch(ctx, task.ID)
		return a.ReportCard("Queued", task, err)
	})
}
