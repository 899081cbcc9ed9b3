package steering

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func requestChangesCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:               "request-changes ID COMMENT",
		Short:             "Send a card back from review, with a comment for its next attempt",
		Example:           `  planboard request-changes 12 "Keep the header line first"`,
		Args:              command.Takes(2, 2),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}, func(ctx context.Context, a *command.Action) error {
		task, comment, err := cardAndComment(ctx, a)
		if err != nil {
			return err
		}
		task, err = a.Client.RequestChanges(ctx, task.ID, wire.ReviewComment{Comment: comment})
		return a.ReportCard("Asked for changes to", task, err)
	})
}
