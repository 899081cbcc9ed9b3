package cards

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
)

func archiveCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:               "archive ID",
		Short:             "Take a card off the board, and end any run that it has",
		Example:           `  planboard archive 12`,
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		if task, err = a.Client.ArchiveTask(ctx, task.ID); err != nil {
			return err
		}
		return a.Report(task, func() {
			a.Say("Archived #%d %s; `planboard unarchive %[1]d` brings it back", task.Number, command.Quoted(task.Title))
		})
	})
}

func unarchiveCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:               "unarchive ID",
		Short:             "Bring back an archived card",
		Example:           `  planboard unarchive 12`,
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.ArchivedNumbers),
	}, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		task, err = a.Client.RestoreTask(ctx, task.ID)
		return a.ReportCard("Brought back", task, err)
	})
}
