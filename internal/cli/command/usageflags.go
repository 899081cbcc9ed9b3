package command

import (
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/wire"
)

// AddUsageFlags lets a command report what its run has used.
func AddUsageFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Int64("input-tokens", 0, "the run's input tokens so far, with those that were cached")
	flags.Int64("output-tokens", 0, "the run's output tokens so far")
	flags.Int64("cached-tokens", 0, "those of its input tokens that were read from the cache")
	flags.String("model", "", "the `model` that it uses, by whose price its cost is estimated unless that is given")
	flags.Float64("cost-usd", 0, "what the run has cost so far, in US `dollars`; unknown unless set")
	flags.Bool("usage-incomplete", false, "the run may have used more than these figures say")
}

// Usage returns what the flags of AddUsageFlags say.
func (a *Action) Usage() (usage wire.Usage, err error) {
	flags := a.Cmd.Flags()
	// These fail only for a flag that was not added.
	usage.InputTokens, _ = flags.GetInt64("input-tokens")
	usage.OutputTokens, _ = flags.GetInt64("output-tokens")
	usage.CachedTokens, _ = flags.GetInt64("cached-tokens")
	usage.Model, _ = flags.GetString("model")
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

// Dollars reads a flag that holds an amount as text. An empty one is null.
func (a *Action) Dollars(flag string) (wire.Optional[float64], error) {
	text, _ := a.Cmd.Flags().GetString(flag)
	switch {
	case !a.Cmd.Flags().Changed(flag):
		return wire.Optional[float64]{}, nil
	case text == "":
		return wire.Null[float64](), nil
	}
	usd, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(usd) || math.IsInf(usd, 0) {
		return wire.Optional[float64]{}, Usagef("--%s must be a number of dollars, such as 5 or 0.25", flag)
	}
	return wire.Set(usd), nil
}
