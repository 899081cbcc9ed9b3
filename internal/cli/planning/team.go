package planning

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

var teamListing = command.Listing[wire.AgentInfo]{
	Heading: []string{"NAME", "LOAD", "CAPACITY", "SLOTS", "CAPABILITIES"},
	Empty:   "Nobody is on the team. Add someone: planboard team NAME --capability go",
	Row: func(agent wire.AgentInfo) []string {
		return []string{agent.Name, fmt.Sprintf("%.6g", agent.Load), fmt.Sprint(agent.Capacity), strconv.Itoa(agent.Slots), strings.Join(agent.Capabilities, ", ")}
	},
}

func teamCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "team [NAME]",
		Short:             "List the people and agents that the planner knows, or add, change or remove one",
		Example:           "  planboard team ana --capability go,sql --capacity 8\n  planboard team ana --leave\n  planboard team",
		Args:              command.Takes(0, 1),
		ValidArgsFunction: command.CompleteArgs(command.AgentNames),
	}
	flags := cmd.Flags()
	capabilities := flags.StringSlice("capability", nil, "what they can do; the list is replaced whole")
	capacity := flags.Float64("capacity", 10, "the effort that they can be given")
	slots := flags.Int("slots", 1, "how many cards they work on at once")
	leave := flags.Bool("leave", false, "remove them, and free their cards")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		patch := wire.AgentPatch{
			Capabilities: command.IfGiven(flags, "capability", *capabilities), Capacity: command.IfGiven(flags, "capacity", *capacity), Slots: command.IfGiven(flags, "slots", *slots),
		}
		switch changes := patch.Capabilities.Given || patch.Capacity.Given || patch.Slots.Given; {
		case len(a.Args) == 0 && (changes || *leave), changes && *leave:
			return command.Usagef("give a NAME, with either --leave or what to change")
		case len(a.Args) == 0:
			return teamListing.Report(a, a.Client.Agents(ctx))
		case *leave:
			leaver, err := a.Client.RemoveAgent(ctx, a.Arg(0))
			if err != nil {
				return err
			}
			return a.Report(leaver, func() { a.Say("%s has left, which frees %s.", leaver.Name, say.Count(len(leaver.Freed), "card")) })
		}
		agent, err := a.Client.DescribeAgent(ctx, a.Arg(0), patch)
		if err != nil {
			return err
		}
		return a.Report(agent, func() { a.Print(teamListing.Table(a.Width(), []wire.AgentInfo{agent})) })
	})
}
