package cards

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func commentCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:               "comment ID TEXT",
		Short:             "Comment on a card; a TEXT of - reads standard input",
		Example:           `  planboard comment 12 "The fixture is in testdata/ now"`,
		Args:              command.Takes(2, 2),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		body, err := a.ReadText("TEXT", a.Arg(1))
		if err != nil {
			return err
		}
		comment, err := a.Client.AddComment(ctx, task.ID, wire.NewComment{Body: body})
		if err != nil {
			return err
		}
		return a.Report(comment, func() { a.Say("Commented on #%d %s", task.Number, command.Quoted(task.Title)) })
	})
}
