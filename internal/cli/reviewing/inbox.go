package reviewing

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func inboxCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "inbox",
		Short:   "List what needs you, in every plan",
		Example: "  planboard inbox --mine\n  planboard inbox --plan Shop --json",
		Args:    command.Takes(0, 0),
	}
	dismissed := cmd.Flags().StringArray("dismiss", nil, "first take this `item` out of your own inbox, by the id that --json gives (repeatable)")
	mine := cmd.Flags().Bool("mine", false, "leave out what waits for someone else")
	order := cmd.Flags().String("sort", "", "an `order`: kind, or gain for what holds its plan back most")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		var only wire.Plan
		var err error
		if cmd.Flags().Changed("plan") {
			if only, err = a.Plan(ctx); err != nil {
				return err
			}
		}
		for _, id := range *dismissed {
			if err := a.Client.DismissInboxItem(ctx, id); err != nil {
				return err
			}
		}
		box, err := a.Client.FindInInbox(ctx, wire.InboxQuery{Today: time.Now().Format(time.DateOnly), Sort: wire.InboxSort(*order), Mine: *mine})
		if err != nil {
			return err
		}
		box.Items = slices.DeleteFunc(box.Items, func(item wire.InboxItem) bool { return only.ID != "" && item.PlanID != only.ID })
		return a.Report(box, func() {
			if len(box.Items) == 0 {
				a.Hint("Nothing needs you.")
			}
			a.Print(inboxTable.Table(a.Width(), box.Items))
		})
	})
}

var inboxTable = command.Listing[wire.InboxItem]{
	Heading: []string{"NEEDS", "PLAN", "CARD", "TITLE", "FROM", "SINCE", "DETAIL"},
	Row: func(item wire.InboxItem) []string {
		card := ""
		if item.Number > 0 {
			card = board.Ref(item.Number)
		}
		return []string{strings.ReplaceAll(string(item.Kind), "_", " "), item.PlanName, card, item.Title, item.From, command.LocalTime(item.Since), item.Detail}
	},
}
