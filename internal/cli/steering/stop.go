package steering

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func stopCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:               "stop ID",
		Short:             "Stop a card's run, and block the card until it is retried",
		Example:           "  planboard stop 12",
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		if task.Run == nil {
			return command.Exitf(command.ExitConflict, "#%d is not running; it is in %s. `planboard block` keeps it from agents", task.Number, command.ColumnAndNote(task))
		}
		task, err = a.Client.BlockTask(ctx, task.ID, wire.Reason{Reason: "Stopped by " + a.Me.Name})
		return a.ReportCard("Stopped", task, err)
	})
}
