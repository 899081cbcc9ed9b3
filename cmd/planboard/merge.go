package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func mergeCommand() *cobra.Command {
	var in wire.Merge
	cmd := &cobra.Command{
		Use:     "merge DOCUMENT DOCUMENT...",
		Short:   "Unite the cards of several documents in a new draft",
		Example: "  planboard merge ana-plan bo-plan --title 'Launch plan'",
		Args:    takes(2, 20),
	}
	cmd.Flags().StringVar(&in.Title, "title", "", "of the new document")
	cmd.Flags().BoolVar(&in.DryRun, "dry-run", false, "make no document")
	return withAction(cmd, func(ctx context.Context, a *action) error {
		plan, err := a.plan(ctx)
		if err != nil {
			return err
		}
		in.Docs = a.args
		out, err := a.client.Merge(ctx, plan.ID, in)
		if err != nil {
			return err
		}
		return a.report(out, func() {
			a.say("%s to do, with %s joined.", say.Count(len(out.Tasks), "card"), say.Count(out.Joined, "duplicate"))
			for _, c := range out.Contradictions {
				a.say("To settle: %s.", c.Detail)
			}
			if out.Doc != nil {
				a.say("They are in the draft %s. Preview it with: planboard doc apply %[1]s --dry-run", out.Doc.Name)
			}
		})
	})
}
