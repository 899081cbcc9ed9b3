package agent

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func describeNegotiation(n wire.Negotiation) string {
	if n.Outcome != "" {
		return fmt.Sprintf("The %s %s is over: %s.", n.Kind, n.ID, n.Outcome)
	}
	return fmt.Sprintf("The %s %s is %s until %s.", n.Kind, n.ID, n.State, command.LocalTime(n.Deadline))
}

func messagesCommand() *cobra.Command {
	var in wire.MessageFilter
	var wait command.SecondsFlag
	cmd := &cobra.Command{
		Use:     "messages [NEGOTIATION]",
		Short:   "Read your messages, wait for one, or show a negotiation",
		Example: "  planboard messages --since 41 --wait 60\n  planboard messages --all",
		Args:    command.Takes(0, 1),
	}
	cmd.Flags().StringVar(&in.To, "to", "", "another's messages")
	cmd.Flags().BoolVar(&in.All, "all", false, "every message")
	cmd.Flags().Int64Var(&in.Since, "since", 0, "only those after this seq")
	cmd.Flags().Var(&wait, "wait", "if there is none, wait this long for one")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		if len(a.Args) == 1 {
			return showNegotiation(ctx, a, plan.ID, a.Arg(0))
		}
		in.WaitS = float64(wait)
		return command.Listing[wire.Message]{
			Heading: []string{"SEQ", "TYPE", "REPLY TO", "TO", "MESSAGE"},
			Empty:   "There are no messages.",
			Row: func(m wire.Message) []string {
				return []string{fmt.Sprint(m.Seq), string(m.Type), m.NegotiationID, m.To, m.Says()}
			},
		}.Report(a, func(yield func(wire.Message, error) bool) {
			for more := true; more; in.WaitS = 0 {
				page, err := a.Client.Messages(ctx, plan.ID, in)
				more = len(page) > 0
				if err != nil {
					yield(wire.Message{}, err)
				}
				for _, m := range page {
					in.Since = m.Seq
					if !yield(m, nil) {
						return
					}
				}
			}
		})
	})
}

func showNegotiation(ctx context.Context, a *command.Action, planID, id string) error {
	n, err := a.Client.Negotiation(ctx, planID, id)
	if err != nil {
		return err
	}
	return a.Report(n, func() {
		a.Say("%s", describeNegotiation(n))
		a.Section("From "+n.From, n.Body)
		for _, card := range n.Tasks {
			a.Say("Add %s", command.Quoted(card.Title))
		}
		for _, assignment := range n.Assignments {
			a.Say("Give %s to %s", assignment.TaskID, assignment.Agent)
		}
		for _, answer := range n.Answers {
			a.Say("%s", answer.Says())
		}
	})
}
