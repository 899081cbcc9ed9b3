package cards

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func closeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "close ID",
		Short: "Close a card as cancelled, or as a duplicate",
		Long: `Close a card that will not be done. It is archived, and counts as neither done
nor open. To finish a card, move it to a done column instead.`,
		Example: `  planboard close 12
  planboard close 12 --duplicate-of 7`,
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	original := cmd.Flags().String("duplicate-of", "", "the `ID` of the card that it repeats")
	command.CompleteFlags(cmd, command.FlagCompletions{"duplicate-of": command.CardNumbers})
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		closing := wire.Closing{As: wire.ClosedAsCancelled}
		if cmd.Flags().Changed("duplicate-of") {
			closing.As = wire.ClosedAsDuplicate
			if closing.Of, err = a.CardID(ctx, *original); err != nil {
				return err
			}
		}
		if task, err = a.Client.CloseTask(ctx, task.ID, closing); err != nil {
			return err
		}
		return a.Report(task, func() {
			a.Say("Closed #%d %s as %s; `planboard unarchive %[1]d` brings it back", task.Number, command.Quoted(task.Title), say.Archived(task))
		})
	})
}

func similarCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:   "similar ID|TITLE",
		Short: "List likely duplicates of a card, or of a title",
		Example: `  planboard similar 12
  planboard similar "The login page crashes"`,
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		var query wire.SimilarQuery
		if _, isNumber := input.ParseRef(a.Arg(0)); !isNumber && !ident.Valid(a.Arg(0)) {
			query.Title = a.Arg(0)
		} else if query.TaskID, err = a.CardID(ctx, a.Arg(0)); err != nil {
			return err
		}
		return command.Listing[wire.SimilarTask]{
			Heading: []string{"#", "STANDS", "TITLE"},
			Row: func(task wire.SimilarTask) []string {
				return []string{board.Ref(task.Number), say.SimilarStanding(task), task.Title}
			},
			Empty: "No card has a title like that.",
		}.Report(a, a.Client.SimilarTasks(ctx, plan.ID, query))
	})
}

func triageCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:   "triage",
		Short: "List the backlog, with the cards from outside the team first",
		Long: `List the backlog, with the cards from outside the team first. Accept one with
move, give it to someone with edit, or close it.`,
		Example: `  planboard triage`,
		Args:    command.Takes(0, 0),
	}, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		return command.Listing[wire.Task]{
			Heading: []string{"#", "FROM", "TITLE"},
			Row:     func(task wire.Task) []string { return []string{board.Ref(task.Number), say.Source(task), task.Title} },
			Empty:   "There is nothing to triage.",
		}.Report(a, a.Client.Triage(ctx, plan.ID))
	})
}
