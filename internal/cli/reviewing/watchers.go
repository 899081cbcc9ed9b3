package reviewing

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
)

func watchersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "watchers ID",
		Short:             "Show or change who is told of a card's comments",
		Example:           "  planboard watchers 7\n  planboard watchers 7 --remove me",
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	added := cmd.Flags().StringArray("add", nil, "a `person` who is to watch it: me, a name or an email (repeatable)")
	removed := cmd.Flags().StringArray("remove", nil, "a `person` who is to stop, for good (repeatable)")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, a.Args[0])
		if err != nil {
			return err
		}
		for _, person := range *added {
			if _, err := a.Client.WatchTask(ctx, task.ID, person); err != nil {
				return err
			}
		}
		for _, person := range *removed {
			if err := a.Client.UnwatchTask(ctx, task.ID, person); err != nil {
				return err
			}
		}
		watchers, err := a.Client.Watchers(ctx, task.ID)
		if err != nil {
			return err
		}
		return a.Report(watchers, func() {
			var names []string
			for _, watcher := range watchers.Items {
				names = append(names, watcher.Name)
			}
			a.Field("Watchers", cmp.Or(strings.Join(names, ", "), "nobody"))
			a.Field("Reviewer", cmp.Or(watchers.Reviewer, "the plan's admins"))
		})
	})
}
