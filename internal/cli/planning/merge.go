package planning

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func mergeCommand() *cobra.Command {
	var in wire.Merge
	cmd := &cobra.Command{
		Use:     "merge DOCUMENT DOCUMENT...",
		Short:   "Unite the cards of several documents in a new draft",
		Example: "  planboard merge ana-plan bo-plan --title 'Launch plan'",
		Args:    command.Takes(2, 20),
	}
	cmd.Flags().StringVar(&in.Title, "title", "", "of the new document")
	cmd.Flags().BoolVar(&in.DryRun, "dry-run", false, "make no document")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		in.Docs = a.Args
		out, err := a.Client.Merge(ctx, plan.ID, in)
		if err != nil {
			return err
		}
		return a.Report(out, func() {
			a.Say("%s to do, with %s joined.", say.Count(len(out.Tasks), "card"), say.Count(out.Joined, "duplicate"))
			for _, c := range out.Contradictions {
				a.Say("To settle: %s.", c.Detail)
			}
			if out.Doc != nil {
				a.Say("They are in the draft %s. Preview it with: planboard doc apply %[1]s --dry-run", out.Doc.Name)
			}
		})
	})
}
