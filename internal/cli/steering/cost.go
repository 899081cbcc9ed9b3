package steering

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func costCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cost",
		Short: "Total what the plan's runs have cost, and what failed ones wasted",
		Example: `  planboard cost
  planboard cost --by model --since 7d
  planboard cost --by label --csv > costs.csv`,
		Args: command.Takes(0, 0),
	}
	by := cmd.Flags().String("by", string(wire.CostsByTask), "task, parent, doc, label, milestone, agent, model or day")
	since := cmd.Flags().String("since", "", "only runs that started since a `time` such as 2027-01-31, or that long ago, such as 7d")
	asCSV := cmd.Flags().Bool("csv", false, "print CSV, for a spreadsheet")
	command.CompleteChoices(cmd, "by", wire.CostGroupings)
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		if *asCSV && a.AsJSON {
			return command.Usagef("give --csv or --json, but not both")
		}
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		query := wire.CostQuery{By: cmp.Or(wire.CostGrouping(*by), wire.CostsByTask), Since: input.WithZone(*since, time.Now())}
		if *asCSV {
			return a.Client.ExportCosts(ctx, plan.ID, query, cmd.OutOrStdout())
		}
		costs, err := a.Client.Costs(ctx, plan.ID, query)
		if err != nil {
			return err
		}
		return a.Report(costs, func() { printCosts(a, query.By, costs) })
	})
}

func printCosts(a *command.Action, by wire.CostGrouping, costs wire.Costs) {
	if costs.Total.Runs == 0 {
		a.Hint("No agent has had a run in that time.")
		return
	}
	table := command.Listing[wire.CostGroup]{
		Heading: []string{strings.ToUpper(string(by)), "COST", "RUNS", "TOKENS", "WASTED"},
		Row: func(g wire.CostGroup) []string {
			name := say.CostKey(by, g)
			if g.Number > 0 {
				name = board.Ref(g.Number) + " " + name
			}
			return []string{name, say.Cost(g.Cost), fmt.Sprint(g.Runs), command.UnlessDefault(g.Tokens, 0), say.Cost(g.Wasted)}
		},
	}
	a.Print(table.Table(a.Width(), costs.Items) + "\n")
	a.Say("Total of %s: %s", say.Count(costs.Total.Runs, "run"), say.CostInFull(costs.Total))
	if costs.Wasted.Runs > 0 {
		a.Say("Wasted on %s: %s", say.Count(costs.Wasted.Runs, "failed run"), say.CostInFull(costs.Wasted))
	}
}
