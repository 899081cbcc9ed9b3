package reviewing

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func featureCommand() *cobra.Command {
	cmd := withFeature(&cobra.Command{
		Use:   "feature FEATURE",
		Short: "Review all the cards of a document, or of a parent card, together",
		Long: `Review all the cards of a document, or of a parent card, together. A FEATURE is
a document's name, or a parent card's number. With no command, it shows the
feature. To send one card back, use request-changes.`,
		Example: `  planboard feature show launch
  planboard feature diff launch
  planboard feature approve 12`,
		Args: command.Takes(1, 1),
	}, showFeature)
	cmd.AddCommand(showFeatureCommand(), diffFeatureCommand(), approveFeatureCommand(), recheckFeatureCommand())
	return cmd
}

// withFeature gives a command the feature that its first argument names.
func withFeature(cmd *cobra.Command, act func(context.Context, *command.Action, client.FeatureRef) error) *cobra.Command {
	isDoc := cmd.Flags().Bool("doc", false, "FEATURE is a document's name, although it looks like a card's number")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		if name := a.Arg(0); !*isDoc && command.LooksLikeID(name) {
			id, err := a.CardID(ctx, name)
			if err != nil {
				return err
			}
			return act(ctx, a, client.FeatureRef{ParentID: id})
		}
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		return act(ctx, a, client.FeatureRef{PlanID: plan.ID, Doc: a.Arg(0)})
	})
}

func approveFeatureCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approve FEATURE",
		Short: "Approve the cards of a feature that are in review, all or none",
		Example: `  planboard feature approve launch
  planboard feature approve launch --commit 3=4f2a9c1,4=77b01de`,
		Args: command.Takes(1, 1),
	}
	commits := cmd.Flags().StringSlice("commit", nil, "approve only these cards, each as `NUMBER=COMMIT`; it is refused if any is now another")
	return withFeature(cmd, func(ctx context.Context, a *command.Action, ref client.FeatureRef) error {
		f, err := a.Client.Feature(ctx, ref)
		if err != nil {
			return err
		}
		seen := approvable(f)
		if cmd.Flags().Changed("commit") {
			if seen, err = named(f, *commits); err != nil {
				return err
			}
		} else if len(seen) == 0 {
			return command.Exitf(command.ExitConflict, "no card of this feature waits for your approval; `planboard feature show` says how each stands")
		}
		approved, err := a.Client.ApproveFeature(ctx, ref, wire.FeatureApproval{Cards: seen})
		if err != nil {
			return err
		}
		return a.Report(wire.List[wire.Task]{Items: approved}, func() {
			for _, task := range approved {
				a.SayCard("Approved", task)
			}
			a.Say("%s approved.", say.Count(len(approved), "card"))
			for _, card := range f.Cards {
				if card.WhyNot != "" {
					a.Say("#%d is left: %s", card.Task.Number, card.WhyNot)
				}
			}
		})
	})
}

func approvable(f wire.Feature) (seen []wire.SeenCard) {
	for _, card := range f.Cards {
		if card.Approvable {
			seen = append(seen, card.Seen())
		}
	}
	return seen
}

// named reads the values of --commit.
func named(f wire.Feature, pairs []string) (seen []wire.SeenCard, _ error) {
	for _, pair := range pairs {
		number, commit, _ := strings.Cut(strings.TrimPrefix(pair, "#"), "=")
		i := slices.IndexFunc(f.Cards, func(card wire.FeatureCard) bool { return strconv.Itoa(card.Task.Number) == number })
		if i < 0 || commit == "" {
			return nil, command.Usagef("--commit cannot be %q; give the number of one of the feature's cards and its commit, as in 3=4f2a9c1", pair)
		}
		seen = append(seen, wire.SeenCard{TaskID: f.Cards[i].Task.ID, Commit: commit})
	}
	return seen, nil
}

func recheckFeatureCommand() *cobra.Command {
	return withFeature(&cobra.Command{
		Use:     "recheck FEATURE",
		Short:   "Have a runner merge and check a feature's cards again",
		Example: "  planboard feature recheck launch",
		Args:    command.Takes(1, 1),
	}, func(ctx context.Context, a *command.Action, ref client.FeatureRef) error {
		wholes, err := a.Client.RecheckFeature(ctx, ref)
		if err != nil {
			return err
		}
		if len(wholes) == 0 {
			return errNoWhole()
		}
		return a.Report(wire.List[wire.Whole]{Items: wholes}, func() {
			for _, whole := range wholes {
				a.Say("%s: %s", whole.Repo, whole.Detail)
			}
		})
	})
}

func errNoWhole() error {
	return command.Exitf(command.ExitNotFound, "no card of this feature is in a repository, so there is nothing to merge")
}

func sizeWords(size wire.DiffSize) string {
	return fmt.Sprintf("%s, +%d -%d", say.Count(size.Files, "file"), size.Added, size.Removed)
}

// covered says what a result is of.
func covered(result wire.WholeResult) string {
	numbers := make([]int, len(result.Cards))
	for i, card := range result.Cards {
		numbers[i] = card.Number
	}
	words := board.Refs(numbers) + " on " + say.Commit(result.BaseCommit)
	if result.Outdated {
		words += " (out of date)"
	}
	return words
}
