package reviewing

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
)

func requestChangesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "request-changes ID [COMMENT]",
		Short: "Send a card back from review, with comments for its next attempt",
		Example: `  planboard request-changes 12 "Keep the header line first"
  planboard request-changes 12 --line 'sort.go:41: Check this error' --line 'sort.go:50-58: Drop these'`,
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
		if len(a.Args) < 2 && len(verdict.Comments) == 0 {
			return command.Usagef("say what should change, with a COMMENT or with --line 'PATH:LINE: TEXT'")
		}
		task, err = a.Client.RequestChanges(ctx, task.ID, verdict)
		return a.ReportCard("Asked for changes to", task, err)
	})
}
