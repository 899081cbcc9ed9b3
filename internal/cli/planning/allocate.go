package planning

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func allocateCommand() *cobra.Command {
	var in wire.Allocate
	cmd := &cobra.Command{
		Use:     "allocate",
		Short:   "Say who should do the cards that nobody has, by skill and load",
		Example: "  planboard allocate\n  planboard allocate --strategy greedy --agent ana,bo --apply",
		Args:    command.Takes(0, 0),
	}
	cmd.Flags().StringVar((*string)(&in.Strategy), "strategy", "", "balanced (the default), greedy or auction")
	parent := cmd.Flags().String("parent", "", "only the subtasks of this card")
	planningFlags(cmd, &in.Planning)
	command.CompleteChoices(cmd, "strategy", wire.Strategies)
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err == nil && *parent != "" {
			in.ParentID, err = a.CardID(ctx, *parent)
		}
		if err != nil {
			return err
		}
		out, err := a.Client.Allocate(ctx, plan.ID, in)
		if err != nil {
			return err
		}
		return a.Report(out, func() {
			a.Print(command.Listing[wire.Assignment]{
				Heading: []string{"CARD", "TITLE", "AGENT", "WHY"},
				Row: func(as wire.Assignment) []string {
					return []string{board.Ref(as.Number), as.Title, as.Agent, as.Reason}
				},
			}.Table(a.Width(), out.Assignments))
			printLeftOut(a, "Left out:", out.Unassigned)
			if len(out.Conflicts) > 0 {
				a.Say("That leaves %s; `planboard conflicts` lists them.", say.Count(len(out.Conflicts), "conflict"))
			}
			if len(out.Assignments) > 0 {
				printHowToApply(a, out.Planned, "")
			} else if len(out.Unassigned) == 0 {
				a.Say("Every unfinished card has someone.")
			}
		})
	})
}
