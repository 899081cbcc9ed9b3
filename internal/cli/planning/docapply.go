package planning

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

func applyDocCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "apply NAME",
		Short:   "Turn a document into cards, or bring them up to date with it",
		Example: "  planboard doc apply launch --dry-run",
		Args:    command.Takes(1, 1),
	}
	var apply wire.DocApply
	cmd.Flags().BoolVar(&apply.DryRun, "dry-run", false, "say what it would do, and change nothing")
	cmd.Flags().BoolVar(&apply.Archive, "archive", false, "archive the unstarted cards whose lines are gone")
	cmd.Flags().IntVar(&apply.Revision, "revision", 0, "fail if the text has changed since this one")
	return withDoc(cmd, func(ctx context.Context, a *command.Action, planID, name string) error {
		applied, err := a.Client.ApplyDoc(ctx, planID, name, apply)
		if err != nil {
			return err
		}
		return a.Report(applied, func() { printApplied(a, applied, apply.DryRun) })
	})
}

// printApplied lists what a proposal did to the board, or would do.
func printApplied(a *command.Action, applied wire.Applied, preview bool) {
	for _, task := range applied.Created {
		a.Say("+ #%d %s (%s)", task.Number, task.Title, cmp.Or(command.CardNote(task), task.Status))
		if task.Check != "" {
			a.Print("    check: " + terminal.Code(task.Check) + "\n")
		}
		if len(task.Paths) > 0 {
			a.Print("    paths: " + terminal.Code(strings.Join(task.Paths, ", ")) + "\n")
		}
	}
	a.SayEdits(applied.Edits, 0)
	for _, task := range applied.Removed {
		if task.Archived {
			a.Say("- #%d %s (archived)", task.Number, task.Title)
		} else {
			a.Say("? #%d %s (its line is gone; --archive archives it)", task.Number, task.Title)
		}
	}
	a.Say("%d created, %d updated, %d unchanged", len(applied.Created), len(applied.Updated), len(applied.Unchanged))
	if preview {
		a.Hint("That was a dry run: nothing has changed.")
	}
	for _, warning := range applied.Warnings {
		a.Hint("Note: %s", warning)
	}
}
