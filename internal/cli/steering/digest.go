package steering

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

func digestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "digest",
		Short: "Say what finished, failed, waits for a person and was spent",
		Example: `  planboard digest
  planboard digest --since 18:00`,
		Args: command.Takes(0, 0),
	}
	since := cmd.Flags().String("since", "24h", "a `time` such as 18:00 or 2027-01-31, or how long ago, such as 12h or 7d")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		digest, err := a.Client.Digest(ctx, plan.ID, input.WithZone(*since, time.Now()))
		if err != nil {
			return err
		}
		return a.Report(digest, func() { printDigest(a, plan, digest) })
	})
}

func printDigest(a *command.Action, plan wire.Plan, digest wire.Digest) {
	a.Say("%s, since %s", plan.Name, command.LocalTime(digest.Since))
	for _, part := range []struct {
		heading string
		wire.DigestPart
	}{{"Finished", digest.Finished}, {"Failed", digest.Failed}, {"Waiting for a person", digest.Waiting}, {"Waiting to land", digest.Landing}} {
		if part.Count == 0 {
			continue
		}
		a.Print(fmt.Sprintf("\n%s (%d)\n", part.heading, part.Count))
		for _, item := range part.Items {
			line := fmt.Sprintf("#%d %s (%s)", item.Number, item.Title, item.State)
			if item.Cost.CostUSD != nil {
				line += ", " + say.Cost(item.Cost)
			}
			printIndented(a, 2, line)
			printIndented(a, 4, item.Detail)
			if item.State == wire.StateReview && item.PullRequestURL != "" {
				a.Print("    " + terminal.Line(item.PullRequestURL) + "\n")
			}
		}
		if more := part.Count - len(part.Items); more > 0 {
			printIndented(a, 2, fmt.Sprintf("and %d more", more))
		}
	}
	a.Print("\n")
	for _, agent := range digest.Paused {
		a.Say("%s is paused until %s: %s", agent.Name, command.LocalTime(agent.Paused.Until), agent.Paused.Reason)
	}
	if digest.CapReached != "" {
		a.Say("Agents take no more cards today: %s", digest.CapReached)
	}
	spent := digest.Cost()
	cost := cmp.Or(say.CostInFull(spent), say.Dollars(0))
	if spent.Runs > 0 && spent.CostUSD == nil {
		cost = "cost unknown"
	}
	a.Say("Spent: %s, %s tokens, %s", say.Count(spent.Runs, "run"), say.AtLeast(fmt.Sprint(spent.Tokens), spent.Incomplete > 0), cost)
	if digest.Spent.Running > 0 {
		a.Say("Still running: %d", digest.Spent.Running)
	}
}

// printIndented prints a line that fits the terminal, unless it is empty.
func printIndented(a *command.Action, by int, text string) {
	if text != "" {
		a.Print(terminal.Cut(fmt.Sprintf("%*s%s", by, "", terminal.Line(text)), a.Width()) + "\n")
	}
}
