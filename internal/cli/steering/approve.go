package steering

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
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
	commit := cmd.Flags().String("commit", "", "the `commit` that you reviewed; it is refused if the work is now another")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		task, comment, err := cardAndComment(ctx, a)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("commit") && *commit == "" {
			return command.Usagef("--commit is empty; give 7 or more digits of the commit that `planboard show` names")
		}
		if task, err = a.Client.Approve(ctx, task.ID, wire.ReviewComment{Commit: *commit, Comment: comment}); err != nil {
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

// cardAndComment reads the arguments ID and COMMENT.
func cardAndComment(ctx context.Context, a *command.Action) (task wire.Task, comment string, err error) {
	if task, err = a.Card(ctx, a.Arg(0)); err == nil {
		comment, err = a.ReadText("COMMENT", a.Arg(1))
	}
	return task, comment, err
}
