package reviewing

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
)

func approveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approve ID [COMMENT]",
		Short: "Accept the work on a card that is in review",
		Example: `  planboard approve 12
  planboard approve 12 --commit 4f2a9c1`,
		Args:              command.Takes(1, 2),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	var flags verdictFlags
	flags.addTo(cmd)
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		task, verdict, err := flags.read(ctx, a)
		if err != nil {
			return err
		}
		if err := a.WarnOfMissed(ctx, task); err != nil {
			return err
		}
		if task, err = a.Client.Approve(ctx, task.ID, verdict); err != nil {
			return err
		}
		return a.Report(task, func() {
			a.SayCard("Approved", task)
			if approved := task.ReviewedCommit(); approved != "" {
				a.Say("The approved commit is %s.", say.Commit(approved))
			}
			if news := command.BranchNews(task); news != "" {
				a.Say("%s", news)
			}
		})
	})
}
