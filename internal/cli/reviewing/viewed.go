package reviewing

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func viewedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "viewed ID PATH",
		Short:             "Mark a changed file as viewed by you, until it changes again",
		Example:           "  planboard viewed 7 server.go",
		Args:              command.Takes(2, 2),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	undo := cmd.Flags().Bool("undo", false, "take the mark off")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		task, paths, err := cardAndPaths(ctx, a)
		if err != nil {
			return err
		}
		mark, err := a.Client.MarkViewed(ctx, task.ID, wire.ViewedFile{Path: paths[0], Viewed: !*undo})
		if err != nil {
			return err
		}
		return a.Report(mark, func() {
			if mark.Viewed {
				a.Say("Marked %s as viewed", paths[0])
			} else {
				a.Say("%s is no longer marked as viewed", paths[0])
			}
		})
	})
}
