package cards

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func commentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "comment ID TEXT",
		Short: "Comment on a card; a TEXT of - reads standard input",
		Example: `  planboard comment 12 "The fixture is in testdata/ now"
  planboard comment 12 --interrupt "Stop: that is the wrong branch"
  planboard comment 12 "@claude why did you drop the cache?"`,
		Args:              command.Takes(2, 2),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	interrupt := cmd.Flags().Bool("interrupt", false, "stop the turn of the card's agent, and send it this now")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		body, err := a.ReadText("TEXT", a.Arg(1))
		if err != nil {
			return err
		}
		comment, err := a.Client.AddComment(ctx, task.ID, wire.NewComment{Body: body, Interrupt: *interrupt})
		if err != nil {
			return err
		}
		var unheard bool
		if comment.Interrupt && task.Run != nil {
			run, err := a.Client.Run(ctx, task.Run.ID)
			unheard = err == nil && !board.TakesInterrupts(run) // the comment is made, so an error here is none of the command's
		}
		return a.Report(comment, func() {
			a.Say("Commented on #%d %s", task.Number, command.Quoted(task.Title))
			switch {
			case comment.Asks != "" && comment.Delivery == wire.DeliveryMissed:
				a.Say("%s will not answer: its runner takes no questions, or it has had its fill for this attempt.", comment.Asks)
			case comment.Asks != "":
				a.Say("%s is asked, and will answer in a comment.", comment.Asks)
			case *interrupt && !comment.Interrupt:
				a.Say("No agent is working on it, so none was interrupted.")
			case unheard:
				a.Say("Its run has no transcript so far, and a plain command cannot be interrupted. `planboard stop %d` ends the run.", task.Number)
			}
		})
	})
}

func editCommentCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:     "edit-comment COMMENT TEXT",
		Short:   "Change a comment of your own; show prints each comment's id",
		Example: `  planboard edit-comment 3f9a1c07b2e4 "The fixture is in testdata/ now"`,
		Args:    command.Takes(2, 2),
	}, func(ctx context.Context, a *command.Action) error {
		body, err := a.ReadText("TEXT", a.Arg(1))
		if err != nil {
			return err
		}
		comment, err := a.Client.UpdateComment(ctx, a.Arg(0), wire.CommentPatch{Body: body})
		if err != nil {
			return err
		}
		return a.Report(comment, func() { a.Say("Edited the comment") })
	})
}

func deleteCommentCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:     "delete-comment COMMENT",
		Short:   "Delete a comment of your own; show prints each comment's id",
		Example: `  planboard delete-comment 3f9a1c07b2e4`,
		Args:    command.Takes(1, 1),
	}, func(ctx context.Context, a *command.Action) error {
		comment, err := a.Client.DeleteComment(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		return a.Report(comment, func() { a.Say("Deleted the comment %s", command.Quoted(comment.Body)) })
	})
}

func commentHeading(comment wire.Comment) string {
	when := command.LocalTime(comment.CreatedAt)
	if !comment.EditedAt.IsZero() {
		when += ", edited"
	}
	if delivery := say.Delivery(comment); delivery != "" {
		when += ", " + delivery
	}
	return fmt.Sprintf("Comment by %s, %s, id %s", command.Author(comment), when, comment.ID)
}
