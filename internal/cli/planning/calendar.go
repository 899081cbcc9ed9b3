package planning

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func calendarCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "calendar",
		Short:   "Show or set the days on which the plan's people work",
		Example: "  planboard calendar --time-zone Europe/Berlin --days mon,tue,wed,thu,fri\n  planboard calendar --holidays 2027-01-01,2027-03-26",
		Args:    command.Takes(0, 0),
	}
	flags := cmd.Flags()
	zone := flags.String("time-zone", "", "a `zone` such as Europe/Berlin")
	days := flags.StringSlice("days", nil, "the working `days`, of mon to sun")
	holidays := flags.StringSlice("holidays", nil, "all the `dates` on which nobody works")
	remove := flags.Bool("remove", false, "count every day again")
	settings := []string{"time-zone", "days", "holidays"}
	for _, setting := range settings {
		cmd.MarkFlagsMutuallyExclusive("remove", setting)
	}
	edited := func(was *wire.Calendar) (c wire.Calendar) {
		if was != nil {
			c = *was
		}
		return wire.Calendar{
			TimeZone:    command.IfGiven(flags, "time-zone", *zone).Or(c.TimeZone),
			WorkingDays: command.IfGiven(flags, "days", *days).Or(c.WorkingDays),
			Holidays:    command.IfGiven(flags, "holidays", *holidays).Or(c.Holidays),
		}
	}
	return command.WithPlan(cmd, func(ctx context.Context, a *command.Action, plan wire.Plan) (err error) {
		switch {
		case *remove:
			plan, err = a.Client.UpdatePlan(ctx, plan.ID, wire.PlanPatch{Calendar: wire.Null[wire.Calendar]()})
		case slices.ContainsFunc(settings, flags.Changed):
			plan, err = a.Client.UpdatePlan(ctx, plan.ID, wire.PlanPatch{Calendar: wire.Set(edited(plan.Calendar))})
		}
		if err != nil {
			return err
		}
		return a.Report(plan.Calendar, func() { printCalendar(a, plan.Calendar) })
	})
}

func printCalendar(a *command.Action, c *wire.Calendar) {
	if c == nil {
		a.Say("The plan has no calendar, so every day counts, in UTC.")
		return
	}
	a.Say("People work on %s, in %s.", strings.Join(c.WorkingDays, ", "), c.TimeZone)
	if len(c.Holidays) > 0 {
		a.Say("Holidays: %s.", strings.Join(c.Holidays, ", "))
	}
}
