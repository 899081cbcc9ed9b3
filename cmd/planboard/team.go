package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

var teamListing = listing[wire.AgentInfo]{
	heading: []string{"NAME", "LOAD", "CAPACITY", "SLOTS", "CAPABILITIES"},
	empty:   "Nobody is on the team. Add someone: planboard team NAME --capability go",
	row: func(agent wire.AgentInfo) []string {
		return []string{agent.Name, fmt.Sprintf("%.6g", agent.Load), fmt.Sprint(agent.Capacity), strconv.Itoa(agent.Slots), strings.Join(agent.Capabilities, ", ")}
	},
}

func teamCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "team [NAME]",
		Short:             "List the people and agents that the planner knows, or add, change or remove one",
		Example:           "  planboard team ana --capability go,sql --capacity 8\n  planboard team ana --leave\n  planboard team",
		Args:              takes(0, 1),
		ValidArgsFunction: completeArgs(agentNames),
	}
	flags := cmd.Flags()
	capabilities := flags.StringSlice("capability", nil, "what they can do; the list is replaced whole")
	capacity := flags.Float64("capacity", 10, "the effort that they can be given")
	slots := flags.Int("slots", 1, "how many cards they work on at once")
	leave := flags.Bool("leave", false, "remove them, and free their cards")
	return withAction(cmd, func(ctx context.Context, a *action) error {
		patch := wire.AgentPatch{
			Capabilities: ifGiven(flags, "capability", *capabilities), Capacity: ifGiven(flags, "capacity", *capacity), Slots: ifGiven(flags, "slots", *slots),
		}
		switch changes := patch.Capabilities.Given || patch.Capacity.Given || patch.Slots.Given; {
		case len(a.args) == 0 && (changes || *leave), changes && *leave:
			return usagef("give a NAME, with either --leave or what to change")
		case len(a.args) == 0:
			return teamListing.report(a, a.client.Agents(ctx))
		case *leave:
			leaver, err := a.client.RemoveAgent(ctx, a.arg(0))
			if err != nil {
				return err
			}
			return a.report(leaver, func() { a.say("%s has left, which frees %s.", leaver.Name, say.Count(len(leaver.Freed), "card")) })
		}
		agent, err := a.client.DescribeAgent(ctx, a.arg(0), patch)
		if err != nil {
			return err
		}
		return a.report(agent, func() { a.out.print(teamListing.table(a.width(), []wire.AgentInfo{agent})) })
	})
}

func progressCommand() *cobra.Command {
	return withAction(&cobra.Command{
		Use:     "progress",
		Short:   "Say how far the plan has got, in all and for each agent",
		Example: "  planboard progress",
		Args:    takes(0, 0),
	}, func(ctx context.Context, a *action) error {
		plan, err := a.plan(ctx)
		if err != nil {
			return err
		}
		p, err := a.client.Progress(ctx, plan.ID)
		if err != nil {
			return err
		}
		return a.report(p, func() {
			a.say("%d of %s done (%.0f%%), and %v of %v in effort.", p.Done, say.Count(p.Total, "card"), p.Percent, p.EffortDone, p.Effort)
			a.out.print(listing[string]{heading: []string{"AGENT", "DONE", "OF", "PERCENT"}, row: func(name string) []string {
				tally := p.ByAgent[name]
				return []string{name, strconv.Itoa(tally.Done), strconv.Itoa(tally.Total), fmt.Sprintf("%.0f%%", tally.Percent)}
			}}.table(a.width(), slices.Sorted(maps.Keys(p.ByAgent))))
		})
	})
}

var resourceListing = listing[wire.Resource]{
	heading: []string{"RESOURCE", "UNITS", "HELD BY", "WAITING"},
	empty:   "No resource is declared or in use. Declare one: planboard resources gpu --units 2",
	row: func(r wire.Resource) []string {
		var holders []string
		for _, holder := range r.Holders {
			holders = append(holders, holder.Agent)
		}
		return []string{r.Name, strconv.Itoa(r.Units), strings.Join(holders, ", "), strings.Join(r.Waiting, ", ")}
	},
}

func resourcesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "resources [NAME]",
		Short:   "List the plan's resources, or say how many units one has",
		Example: "  planboard resources gpu --units 2\n  planboard resources",
		Args:    takes(0, 1),
	}
	units := cmd.Flags().Int("units", 1, "how many can use it at once")
	forget := cmd.Flags().Bool("forget", false, "undeclare it, so that it has one unit")
	cmd.MarkFlagsMutuallyExclusive("units", "forget")
	return withAction(cmd, func(ctx context.Context, a *action) error {
		plan, err := a.plan(ctx)
		var resource wire.Resource
		switch changes := *forget || cmd.Flags().Changed("units"); {
		case err != nil:
		case changes != (len(a.args) == 1):
			err = usagef("give a NAME with --units or --forget, or nothing to list them")
		case !changes:
			return resourceListing.report(a, a.client.Resources(ctx, plan.ID))
		case *forget:
			resource, err = a.client.ForgetResource(ctx, plan.ID, a.arg(0))
		default:
			resource, err = a.client.DeclareResource(ctx, plan.ID, a.arg(0), *units)
		}
		if err != nil {
			return err
		}
		return a.report(resource, func() { a.out.print(resourceListing.table(a.width(), []wire.Resource{resource})) })
	})
}
