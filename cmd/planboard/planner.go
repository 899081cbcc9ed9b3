package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// planningFlags adds the flags that every request to the planner has.
func planningFlags(cmd *cobra.Command, p *wire.Planning) {
	cmd.Flags().StringSliceVar(&p.Agents, "agent", nil, "plan for these agents alone; ties go to the first (default: all)")
	cmd.Flags().BoolVar(&p.Apply, "apply", false, "make the changes, instead of only showing them")
	cmd.Flags().StringVar(&p.Basis, "basis", "", "with --apply: refuse if anything has changed since the preview that gave this")
	completeFlags(cmd, flagCompletions{"agent": agentNames})
}

// previewed says how to apply just what was shown.
func (a *action) previewed(p wire.Planned, more string) {
	if p.Applied {
		a.say("Applied.")
	} else {
		a.hint("This is a preview. To apply it, add: --apply --basis %s%s", p.Basis, more)
	}
}

func (a *action) leftOut(heading string, cards []wire.LeftOut) {
	if len(cards) > 0 {
		a.say("%s", heading)
	}
	for _, card := range cards {
		a.say("  #%d %s: %s", card.Number, quoted(card.Title), card.Reason)
	}
}

func allocateCommand() *cobra.Command {
	var in wire.Allocate
	cmd := &cobra.Command{
		Use:     "allocate",
		Short:   "Say who should do the cards that nobody has, by skill and load",
		Example: "  planboard allocate\n  planboard allocate --strategy greedy --agent ana,bo --apply",
		Args:    takes(0, 0),
	}
	cmd.Flags().StringVar((*string)(&in.Strategy), "strategy", "", "balanced (the default), greedy or auction")
	parent := cmd.Flags().String("parent", "", "only the subtasks of this card")
	planningFlags(cmd, &in.Planning)
	completeChoices(cmd, "strategy", wire.Strategies)
	return withAction(cmd, func(ctx context.Context, a *action) error {
		plan, err := a.plan(ctx)
		if err == nil && *parent != "" {
			in.ParentID, err = a.cardID(ctx, *parent)
		}
		if err != nil {
			return err
		}
		out, err := a.client.Allocate(ctx, plan.ID, in)
		if err != nil {
			return err
		}
		return a.report(out, func() {
			a.out.print(listing[wire.Assignment]{
				heading: []string{"CARD", "TITLE", "AGENT", "WHY"},
				row: func(as wire.Assignment) []string {
					return []string{board.Ref(as.Number), as.Title, as.Agent, as.Reason}
				},
			}.table(a.width(), out.Assignments))
			a.leftOut("Left out:", out.Unassigned)
			if len(out.Conflicts) > 0 {
				a.say("That leaves %s; `planboard conflicts` lists them.", say.Count(len(out.Conflicts), "conflict"))
			}
			if len(out.Assignments) > 0 {
				a.previewed(out.Planned, "")
			} else if len(out.Unassigned) == 0 {
				a.say("Every unfinished card has someone.")
			}
		})
	})
}

func scheduleCommand() *cobra.Command {
	var in wire.ScheduleSearch
	cmd := &cobra.Command{
		Use:   "schedule",
		Short: "Search for the schedule that finishes soonest",
		Long: `Search for the schedule that finishes soonest. Times are in units of effort
from now, and * marks the critical path. Applying it sets assignees and the
order of cards.`,
		Example: "  planboard schedule --budget 5s\n  planboard schedule --as-is",
		Args:    takes(0, 0),
	}
	var budget time.Duration
	durationVar(cmd.Flags(), &budget, "budget", time.Second, "how long to search, up to 30s")
	asIs := cmd.Flags().Bool("as-is", false, "show what will happen as the board stands, with no search")
	cmd.Flags().Int64Var(&in.Seed, "seed", 0, "start the search another way")
	cmd.Flags().Int64Var(&in.Steps, "steps", 0, "stop there; the same seed and steps give the same schedule")
	planningFlags(cmd, &in.Planning)
	cmd.MarkFlagsMutuallyExclusive("as-is", "apply")
	cmd.MarkFlagsMutuallyExclusive("as-is", "agent")
	return withAction(cmd, func(ctx context.Context, a *action) error {
		plan, err := a.plan(ctx)
		if err != nil {
			return err
		}
		var out wire.Schedule
		if in.BudgetMS = ifGiven(cmd.Flags(), "budget", int(budget.Milliseconds())); *asIs {
			out, err = a.client.Forecast(ctx, plan.ID)
		} else {
			out, err = a.client.Schedule(ctx, plan.ID, in)
		}
		if err != nil {
			return err
		}
		return a.report(out, func() {
			if a.printSchedule(out); !*asIs && len(out.Items) > 0 {
				a.previewed(out.Planned, fmt.Sprintf(" --steps %d", out.Steps))
			}
		})
	})
}

func (a *action) printSchedule(s wire.Schedule) {
	a.out.print(listing[wire.Slot]{
		heading: []string{"START", "END", "AGENT", "CARD", "TITLE"},
		row: func(slot wire.Slot) []string {
			number := board.Ref(slot.Number)
			if slices.Contains(s.CriticalPath, slot.TaskID) {
				number += " *"
			}
			return []string{fmt.Sprint(slot.Start), fmt.Sprint(slot.End), slot.Agent, number, slot.Title}
		},
	}.table(a.width(), s.Items))
	if len(s.Items) > 0 {
		a.say("Done at %v, on %s. No schedule is done before %v.", s.Makespan, s.Finish, s.LowerBound)
	} else if len(s.Unscheduled) == 0 {
		a.say("There is no work left to schedule.")
	}
	a.leftOut("Not scheduled:", s.Unscheduled)
	for _, departure := range s.Departures {
		a.say("Note: %s.", departure.Detail)
	}
}

func conflictsCommand() *cobra.Command {
	var in wire.Resolve
	cmd := &cobra.Command{
		Use:     "conflicts [CONFLICT...]",
		Short:   "List the plan's conflicts with their fixes, and apply those",
		Example: "  planboard conflicts\n  planboard conflicts capacity_exceeded:ana --apply",
	}
	planningFlags(cmd, &in.Planning)
	return withAction(cmd, func(ctx context.Context, a *action) error {
		plan, err := a.plan(ctx)
		if err != nil {
			return err
		}
		in.IDs = a.args
		out, err := a.client.ResolveConflicts(ctx, plan.ID, in)
		if err != nil {
			return err
		}
		return a.report(out, func() {
			for _, c := range out.Items {
				a.say("%s", c.ID)
				a.say("  What: %s", c.Detail)
				a.say("  Fix:  %s", c.Fix)
			}
			if len(out.Items) == 0 {
				a.say("Nothing is in conflict.")
				return
			}
			a.say("That leaves %s.", say.Count(len(out.Remaining), "conflict"))
			a.previewed(out.Planned, "")
		})
	})
}
