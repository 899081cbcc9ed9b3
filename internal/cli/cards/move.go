package cards

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func moveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "move ID [COLUMN]",
		Short: "Move a card to a column, or next to another card",
		Long:  "Move a card to the end of a column, or next to another card. Moving a running\ncard to another column ends its run.",
		Example: `  planboard move 12 done
  planboard move 12 --before 7`,
		Args:              command.Takes(1, 2),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers, command.ColumnNames),
	}
	after := cmd.Flags().String("after", "", "the `ID` of the card that it should follow")
	before := cmd.Flags().String("before", "", "the `ID` of the card that it should precede")
	commit := cmd.Flags().String("commit", "", "if the move approves the card, the `commit` that you reviewed")
	command.CompleteFlags(cmd, command.FlagCompletions{"after": command.CardNumbers, "before": command.CardNumbers})
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		move := wire.Move{Status: a.Arg(1)}
		if move.After, err = a.CardID(ctx, *after); err != nil {
			return err
		}
		if move.Before, err = a.CardID(ctx, *before); err != nil {
			return err
		}
		if move == (wire.Move{}) {
			return command.Usagef("say where to: a COLUMN, --after or --before; `planboard board` shows the columns")
		}
		move.Commit = *commit
		task, err = a.Client.MoveTask(ctx, task.ID, move)
		return a.ReportCard("Moved", task, err)
	})
}
