package planning

import (
	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

// planningFlags adds the flags that every request to the planner has.
func planningFlags(cmd *cobra.Command, p *wire.Planning) {
	cmd.Flags().StringSliceVar(&p.Agents, "agent", nil, "plan for these agents alone; ties go to the first (default: all)")
	cmd.Flags().BoolVar(&p.Apply, "apply", false, "make the changes, instead of only showing them")
	cmd.Flags().StringVar(&p.Basis, "basis", "", "with --apply: refuse if anything has changed since the preview that gave this")
	command.CompleteFlags(cmd, command.FlagCompletions{"agent": command.AgentNames})
}

// printHowToApply says how to apply just what was shown.
func printHowToApply(a *command.Action, p wire.Planned, more string) {
	if p.Applied {
		a.Say("Applied.")
	} else {
		a.Hint("This is a preview. To apply it, add: --apply --basis %s%s", p.Basis, more)
	}
}

func printLeftOut(a *command.Action, heading string, cards []wire.LeftOut) {
	if len(cards) > 0 {
		a.Say("%s", heading)
	}
	for _, card := range cards {
		a.Say("  #%d %s: %s", card.Number, command.Quoted(card.Title), card.Reason)
	}
}
