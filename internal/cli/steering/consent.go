package steering

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/steptext"
	"github.com/planboard-dev/planboard/wire"
)

func allowCommand() *cobra.Command {
	return consentCommand("allow", "Give a card's agent the permission that it asks for", wire.AllowOnce, wire.AllowAlways)
}

func denyCommand() *cobra.Command {
	return consentCommand("deny", "Refuse a card's agent the permission that it asks for", wire.RejectOnce, wire.RejectAlways)
}

func consentCommand(verb, short string, once, always wire.OptionKind) *cobra.Command {
	cmd := &cobra.Command{
		Use:               verb + " ID",
		Short:             short,
		Long:              short + ".\n`planboard show` prints each request that waits, with its exact command or edit.",
		Example:           "  planboard " + verb + " 12\n  planboard " + verb + " 12 --step call-7 --always",
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	stepID := cmd.Flags().String("step", "", "the `id` of the request, so that no other can get this answer")
	forGood := cmd.Flags().Bool("always", false, "have the agent remember the answer for such requests")
	optionID := cmd.Flags().String("option", "", "the `id` of the option to choose, if the agent offers several of the kind")
	cmd.MarkFlagsMutuallyExclusive("always", "option")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		runID, err := a.OpenRun(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		request, err := findRequest(ctx, a, runID, *stepID)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(request.Options, func(option wire.StepOption) bool {
			if *optionID != "" {
				return option.ID == *optionID && option.Kind.Allows() == once.Allows()
			}
			return option.Kind == once && !*forGood || option.Kind == always && *forGood
		})
		if i < 0 {
			return command.Usagef("the request has no such way to %s it; its options are %s", verb, steptext.Options(request))
		}
		answered, err := a.Client.AnswerStep(ctx, runID, request.ID, wire.NewStepAnswer{Option: request.Options[i].ID})
		if err != nil {
			return err
		}
		return a.Report(answered, func() { a.Print(steptext.Text(answered, true)) })
	})
}

// findRequest returns the request that has an id or, if that is empty, the only one that waits.
func findRequest(ctx context.Context, a *command.Action, runID, id string) (wire.Step, error) {
	requests, err := command.Requests(ctx, a.Client, runID)
	if err != nil {
		return wire.Step{}, err
	}
	var ids []string
	for _, request := range requests {
		if request.ID == id || id == "" && len(requests) == 1 {
			return request, nil
		}
		ids = append(ids, request.ID)
	}
	if len(ids) == 0 {
		return wire.Step{}, command.Exitf(command.ExitConflict, "its agent waits for no permission; `planboard transcript %s` shows what it has asked", a.Arg(0))
	}
	return wire.Step{}, command.Exitf(command.ExitConflict, "name one of the requests that wait with --step: %s", strings.Join(ids, ", "))
}
