package cards

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

var recurringListing = command.Listing[wire.Recurring]{
	Heading: []string{"ID", "TITLE", "WHEN", "ZONE", "NEXT", "LAST SKIPPED"},
	Empty:   `No recurring cards yet. Add one: planboard recurring create "Every Monday at 9, update the dependencies"`,
	Row: func(r wire.Recurring) []string {
		next := "paused"
		if r.NextAt != nil {
			next = command.LocalTime(*r.NextAt)
		}
		return []string{r.ID, r.Task.Title.Value, cmp.Or(r.Words, r.Cron), r.TimeZone, next, r.Skipped}
	},
}

func recurringCommand() *cobra.Command {
	cmd := command.WithPlan(&cobra.Command{
		Use:     "recurring",
		Short:   "List the cards that are made on a schedule",
		Example: "  planboard recurring create \"Every Monday at 9, update the dependencies\"\n  planboard recurring",
		Args:    command.Takes(0, 0),
	}, func(ctx context.Context, a *command.Action, plan wire.Plan) error {
		return recurringListing.Report(a, a.Client.Recurring(ctx, plan.ID))
	})
	cmd.AddCommand(createRecurringCommand(), editRecurringCommand(), command.WithPlan(&cobra.Command{
		Use: "delete ID", Short: "End a recurring card", Example: "  planboard recurring delete 0a1b2c3d4e5f", Args: command.Takes(1, 1),
	}, func(ctx context.Context, a *command.Action, plan wire.Plan) error {
		if err := a.Client.DeleteRecurring(ctx, plan.ID, a.Arg(0)); err != nil {
			return err
		}
		return a.Report(struct{}{}, func() { a.Say("Deleted. The cards that it has made stay.") })
	}))
	return cmd
}

func createRecurringCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "create WHEN [TITLE]", Short: "Have a card made on a schedule, in words or as cron", Args: command.Takes(1, 2),
		Example: `  planboard recurring create "Every Monday at 9, update the dependencies" --assignee coder
  planboard recurring create "0 6 1 * *" "Rotate the keys" --time-zone Europe/Berlin`,
	}
	var flags cardFlags
	flags.addTo(cmd)
	zone := cmd.Flags().String("time-zone", "", "a `zone` such as Europe/Berlin; that of the plan's calendar, or else UTC, unless set")
	return command.WithPlan(cmd, func(ctx context.Context, a *command.Action, plan wire.Plan) error {
		fields, err := flags.fields(ctx, a)
		if err != nil {
			return err
		}
		if fields.Title = wire.Set(a.Arg(1)); !fields.Status.Given {
			fields.Status = readyColumn(plan)
		}
		made, err := a.Client.CreateRecurring(ctx, plan.ID, wire.NewRecurring{Cron: a.Arg(0), TimeZone: *zone, Task: fields})
		return reportRecurring(a, made, err)
	})
}

func editRecurringCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "edit ID", Short: "Change when a card recurs, or pause it", Args: command.Takes(1, 1),
		Example: "  planboard recurring edit 0a1b2c3d4e5f --when \"every Friday at 16\"\n  planboard recurring edit 0a1b2c3d4e5f --paused=false",
	}
	flags := cmd.Flags()
	when := flags.String("when", "", "its `schedule`, in words or as cron")
	zone := flags.String("time-zone", "", "a `zone` such as Europe/Berlin")
	paused := flags.Bool("paused", false, "make no cards for now")
	cmd.MarkFlagsOneRequired("when", "time-zone", "paused")
	return command.WithPlan(cmd, func(ctx context.Context, a *command.Action, plan wire.Plan) error {
		edited, err := a.Client.UpdateRecurring(ctx, plan.ID, a.Arg(0), wire.RecurringPatch{
			Cron: command.IfGiven(flags, "when", *when), TimeZone: command.IfGiven(flags, "time-zone", *zone), Paused: command.IfGiven(flags, "paused", *paused),
		})
		return reportRecurring(a, edited, err)
	})
}

func reportRecurring(a *command.Action, r wire.Recurring, err error) error {
	if err != nil {
		return err
	}
	return a.Report(r, func() {
		a.Say("%s recurs by %q, in %s.", command.Quoted(r.Task.Title.Value), r.Cron, r.TimeZone)
		var dates []string
		for _, at := range r.Upcoming {
			dates = append(dates, command.LocalTime(at))
		}
		a.Field("Next", cmp.Or(strings.Join(dates, ", "), "paused"))
		a.Field("Id", r.ID)
	})
}
