package planning

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func scheduleCommand() *cobra.Command {
	var in wire.ScheduleSearch
	cmd := &cobra.Command{
		Use:   "schedule",
		Short: "Search for the schedule that finishes soonest",
		Long: `Search for the schedule that finishes soonest. Times are in units of effort
from now, and * marks the critical path. Applying it sets assignees and the
order of cards.`,
		Example: "  planboard schedule --budget 5s\n  planboard schedule --as-is",
		Args:    command.Takes(0, 0),
	}
	var budget time.Duration
	command.DurationVar(cmd.Flags(), &budget, "budget", time.Second, "how long to search, up to 30s")
	asIs := cmd.Flags().Bool("as-is", false, "show what will happen as the board stands, with no search")
	cmd.Flags().Int64Var(&in.Seed, "seed", 0, "start the search another way")
	cmd.Flags().Int64Var(&in.Steps, "steps", 0, "stop there; the same seed and steps give the same schedule")
	planningFlags(cmd, &in.Planning)
	cmd.MarkFlagsMutuallyExclusive("as-is", "apply")
	cmd.MarkFlagsMutuallyExclusive("as-is", "agent")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		var out wire.Schedule
		in.BudgetMS = command.IfGiven(cmd.Flags(), "budget", int(budget.Milliseconds()))
		if *asIs {
			out, err = a.Client.Forecast(ctx, plan.ID)
		} else {
			out, err = a.Client.Schedule(ctx, plan.ID, in)
		}
		if err != nil {
			return err
		}
		return a.Report(out, func() {
			printSchedule(a, out)
			if !*asIs && len(out.Items) > 0 {
				printHowToApply(a, out.Planned, fmt.Sprintf(" --steps %d", out.Steps))
			}
		})
	})
}

func printSchedule(a *command.Action, s wire.Schedule) {
	a.Print(command.Listing[wire.Slot]{
		Heading: []string{"START", "END", "AGENT", "CARD", "TITLE"},
		Row: func(slot wire.Slot) []string {
			number := board.Ref(slot.Number)
			if slices.Contains(s.CriticalPath, slot.TaskID) {
				number += " *"
			}
			return []string{fmt.Sprint(slot.Start), fmt.Sprint(slot.End), slot.Agent, number, slot.Title}
		},
	}.Table(a.Width(), s.Items))
	if len(s.Items) > 0 {
		a.Say("Done at %v, on %s. No schedule is done before %v.", s.Makespan, s.Finish, s.LowerBound)
		if len(s.Unscheduled) > 0 {
			a.Say("That leaves out %d of %d cards.", len(s.Unscheduled), len(s.Items)+len(s.Unscheduled))
		}
	} else if len(s.Unscheduled) == 0 {
		a.Say("There is no work left to schedule.")
	}
	printLeftOut(a, "Not scheduled:", s.Unscheduled)
	for _, hold := range s.Holds {
		a.Say("Note: %s.", hold.Detail)
	}
	for _, departure := range s.Departures {
		a.Say("Note: %s.", departure.Detail)
	}
}
