package steering

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func approveCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:               "approve ID [COMMENT]",
		Short:             "Accept the work on a card that is in review",
		Example:           `  planboard approve 12`,
		Args:              command.Takes(1, 2),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}, func(ctx context.Context, a *command.Action) error {
		task, comment, err := cardAndComment(ctx, a)
		if err != nil {
			return err
		}
		task, err = a.Client.Approve(ctx, task.ID, wire.ReviewComment{Comment: comment})
		return a.ReportCard("Approved", task, err)
	})
}

// cardAndComment reads the arguments ID and COMMENT.
func cardAndComment(ctx context.Context, a *command.Action) (task wire.Task, comment string, err error) {
	if task, err = a.Card(ctx, a.Arg(0)); err == nil {
		comment, err = a.ReadText("COMMENT", a.Arg(1))
	}
	return task, comment, err
}
