package cards

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func issueEditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "issue-edit CARD",
		Short: "Read the edit of a card's issue that waits for a person, and take or leave it",
		Long: `Read the edit of a card's issue that waits for a person, and take or leave it.
The flags name the edit that you have read, so that a later one is not taken unseen.`,
		Example: `  planboard issue-edit 7
  planboard issue-edit 7 --take 3f9a0c51d2e84b76a1c0ffee`,
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	take := cmd.Flags().String("take", "", "give the card the text of the edit with this `id`")
	leave := cmd.Flags().String("leave", "", "keep the card's text, and drop the edit with this `id`")
	cmd.MarkFlagsMutuallyExclusive("take", "leave")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		switch {
		case *take != "":
			task, err = a.Client.AnswerOriginEdit(ctx, task.ID, wire.OriginEditAnswer{ID: *take, Accept: true})
			return a.ReportCard("Took the edit of", task, err)
		case *leave != "":
			task, err = a.Client.AnswerOriginEdit(ctx, task.ID, wire.OriginEditAnswer{ID: *leave})
			return a.ReportCard("Kept the text of", task, err)
		}
		edit, err := a.Client.OriginEdit(ctx, task.ID)
		if err != nil {
			return err
		}
		return a.Report(edit, func() {
			a.Say("The edit of #%d's issue would give it:", task.Number)
			a.Field("Title", command.UnlessDefault(edit.Title, task.Title))
			a.Section("Description", command.UnlessDefault(edit.Description, task.Description))
			if edit.Clashes {
				a.Say("That replaces text which was changed on the board.")
			}
			a.Hint("To take it: planboard issue-edit %d --take %s", task.Number, edit.ID)
			a.Hint("To leave it: planboard issue-edit %d --leave %s", task.Number, edit.ID)
		})
	})
}
