package steering

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

var priceListing = command.Listing[wire.Price]{
	Heading: []string{"MODEL", "INPUT", "CACHED", "OUTPUT", "SET BY"},
	Row: func(p wire.Price) []string {
		cached := "as input"
		if p.CachedUSD != nil {
			cached = say.Amount(*p.CachedUSD)
		}
		return []string{p.Model, say.Amount(p.InputUSD), cached, say.Amount(p.OutputUSD), p.UpdatedBy}
	},
	Empty: "The server has no prices. Set one with: planboard price set MODEL --input-usd N --output-usd N",
}

func priceCommand() *cobra.Command {
	cmd := command.WithAction(&cobra.Command{
		Use:   "price",
		Short: "List and set the prices that estimate a run's cost from its tokens",
		Example: `  planboard price
  planboard price set my-model --input-usd 3 --output-usd 15`,
		Args: command.Takes(0, 0),
	}, func(ctx context.Context, a *command.Action) error {
		return priceListing.Report(a, a.Client.Prices(ctx))
	})
	remove := command.WithAction(&cobra.Command{
		Use:     "remove MODEL",
		Short:   "Forget a model's price, and the estimates made by it",
		Example: "  planboard price remove my-model",
		Args:    command.Takes(1, 1),
	}, func(ctx context.Context, a *command.Action) error {
		if err := a.Client.RemovePrice(ctx, a.Arg(0)); err != nil {
			return err
		}
		return a.Report(struct{}{}, func() { a.Say("%s has no price now", a.Arg(0)) })
	})
	cmd.AddCommand(setPriceCommand(), remove)
	return cmd
}

func setPriceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "set MODEL",
		Short:   "Set a model's price, for earlier runs too",
		Long:    "Set a model's price, for earlier runs too. It takes a server's admin.",
		Example: "  planboard price set my-model --input-usd 3 --output-usd 15 --cached-usd 0.3",
		Args:    command.Takes(1, 1),
	}
	flags := cmd.Flags()
	flags.String("input-usd", "", "US `dollars` for a million input tokens")
	flags.String("output-usd", "", "US `dollars` for a million output tokens")
	flags.String("cached-usd", "", "US `dollars` for a million that were read from the cache; as input unless set")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		input, badInput := a.Dollars("input-usd")
		output, badOutput := a.Dollars("output-usd")
		cached, badCached := a.Dollars("cached-usd")
		if err := cmp.Or(badInput, badOutput, badCached); err != nil {
			return err
		}
		price, err := a.Client.SetPrice(ctx, a.Arg(0), wire.PriceFields{InputUSD: input, OutputUSD: output, CachedUSD: cached})
		if err != nil {
			return err
		}
		return a.Report(price, func() { a.Print(priceListing.Table(a.Width(), []wire.Price{price})) })
	})
}
