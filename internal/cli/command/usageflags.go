package command

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/wire"
)

// AddUsageFlags lets a command report what its run has used.
func AddUsageFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Int64("input-tokens", 0, "the run's input tokens so far, with those that were cached")
	flags.Int64("output-tokens", 0, "the run's output tokens so far")
	flags.Float64("cost-usd", 0, "what the run has cost so far, in US `dollars`; unknown unless set")
	flags.Bool("usage-incomplete", false, "the run may have used more than these figures say")
}

// Usage returns what the flags of AddUsageFlags say.
func (a *Action) Usage() (usage wire.Usage, err error) {
	flags := a.Cmd.Flags()
	// These fail only for a flag that was not added.
	usage.InputTokens, _ = flags.GetInt64("input-tokens")
	usage.OutputTokens, _ = flags.GetInt64("output-tokens")
	usage.Incomplete, _ = flags.GetBool("usage-incomplete")
	cost, _ := flags.GetFloat64("cost-usd")
	if math.IsNaN(cost) || math.IsInf(cost, 0) {
		return usage, Usagef("--cost-usd must be a number of dollars, such as 0.25")
	}
	if flags.Changed("cost-usd") {
		usage.CostUSD = &cost
	}
	return usage, nil
}
