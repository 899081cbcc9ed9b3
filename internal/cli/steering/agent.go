package steering

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func agentCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:               "agent NAME",
		Short:             "Show where an agent runs, its record and its standing instructions",
		Example:           "  planboard agent coder",
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.AgentNames),
	}, func(ctx context.Context, a *command.Action) error {
		agent, err := a.Client.Agent(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		return a.Report(agent, func() { printAgent(a, agent) })
	})
}

func printAgent(a *command.Action, agent wire.AgentProfile) {
	a.Say("%s (%s)", agent.Name, map[bool]string{true: "online", false: "offline"}[agent.Online])
	a.Field("Machine", agent.Machine)
	if agent.Runner {
		a.Field("Sandboxed", map[bool]string{true: "yes", false: "no"}[agent.Sandboxed])
	}
	a.Field("Repositories", strings.Join(agent.Repos, ", "))
	a.Field("Capabilities", strings.Join(agent.Capabilities, ", "))
	a.Field("Models", strings.Join(agent.Models, ", "))
	r := agent.Record
	a.Field("Accepted", fmt.Sprintf("%s in %d days, %d the first time", say.Count(r.Accepted, "card"), r.Days, r.FirstTime))
	if r.Accepted > 0 {
		cost := "cost unknown"
		if r.CardCostUSD != nil {
			cost = say.Dollars(*r.CardCostUSD) + say.Estimate(r.Cost())
		}
		a.Field("For a card", fmt.Sprintf("%.1f rounds, %s, %s", *r.Rounds, command.Duration(time.Duration(*r.Seconds*float64(time.Second))), cost))
	}
	if r.CostUSD != nil {
		a.Field("All runs", fmt.Sprintf("%d, for %s", r.Runs, say.CostInFull(r.Cost())))
	}
	a.Section("Standing instructions", agent.Instructions)
}

func instructCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "instruct TEXT",
		Short: "Set the standing instructions of the plan, or of an agent",
		Long: `Set the standing instructions of the plan, or with --agent those of an agent.
They are in each prompt from then on. - reads standard input, and "" removes them.`,
		Example: `  planboard instruct "Run the linter before you finish."
  planboard instruct - --agent coder < coder.md`,
		Args: command.Takes(1, 1),
	}
	name := cmd.Flags().String("agent", "", "the `name` of the agent to instruct, in every plan")
	command.CompleteFlags(cmd, command.FlagCompletions{"agent": command.AgentNames})
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		text, err := a.ReadText("the instructions", a.Arg(0))
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("agent") {
			agent, err := a.Client.DescribeAgent(ctx, *name, wire.AgentPatch{Instructions: wire.Set(text)})
			if err != nil {
				return err
			}
			if agent.LastSeenAt == nil {
				a.Hint("No agent called %s has been seen yet. Check the name, or they wait for one that has it.", command.Quoted(agent.Name))
			}
			return a.Report(agent, func() { a.Say("Set the standing instructions of %s", agent.Name) })
		}
		plan, err := a.Plan(ctx)
		if err == nil {
			plan, err = a.Client.UpdatePlan(ctx, plan.ID, wire.PlanPatch{WorkflowFields: wire.WorkflowFields{Instructions: wire.Set(text)}})
		}
		if err != nil {
			return err
		}
		return a.Report(plan, func() { a.Say("Set the standing instructions of %s", command.Quoted(plan.Name)) })
	})
}
