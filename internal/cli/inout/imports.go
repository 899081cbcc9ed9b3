package inout

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

var importListing = command.Listing[wire.PastImport]{
	Heading: []string{"ID", "WHEN", "BY", "FILE", "MADE", "UPDATED", "UNDONE"},
	Row: func(p wire.PastImport) []string {
		undone := map[bool]string{true: "yes"}[p.Undone]
		return []string{p.ID, command.LocalTime(p.At), p.By, p.Filename, strconv.Itoa(p.Tasks), strconv.Itoa(p.Updated), undone}
	},
}

func importsCommand() *cobra.Command {
	cmd := command.WithAction(&cobra.Command{
		Use:     "imports",
		Short:   "List a plan's latest imports, or undo one",
		Example: "  planboard imports --plan door\n  planboard imports undo --plan door",
		Args:    command.Takes(0, 0),
	}, func(ctx context.Context, a *command.Action) error {
		_, past, err := pastImports(ctx, a)
		if err != nil {
			return err
		}
		return a.Report(wire.List[wire.PastImport]{Items: past}, func() {
			if len(past) == 0 {
				a.Hint("Nothing has been imported into this plan.")
			}
			a.Print(importListing.Table(a.Width(), past))
		})
	})
	cmd.AddCommand(undoImportCommand())
	return cmd
}

func pastImports(ctx context.Context, a *command.Action) (planID string, _ []wire.PastImport, _ error) {
	plan, err := a.Plan(ctx)
	if err != nil {
		return "", nil, err
	}
	past, err := a.Client.Imports(ctx, plan.ID)
	return plan.ID, past, err
}

func undoImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo [ID]",
		Short: "Take an import back; the plan's latest unless ID is given",
		Long: `Take an import back. The cards that it made are archived, and those that it
updated get their old values. If someone has changed the same thing since,
nothing is undone, and the error says why.`,
		Example: "  planboard imports undo --plan door --dry-run",
		Args:    command.Takes(0, 1),
	}
	var how wire.ImportUndo
	cmd.Flags().BoolVar(&how.DryRun, "dry-run", false, "say what it would do, and change nothing")
	cmd.Flags().BoolVar(&how.SkipChanged, "skip-changed", false, "leave the cards that cannot go back, and undo the rest")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		planID, past, err := pastImports(ctx, a)
		if err != nil {
			return err
		}
		id := a.Arg(0)
		// Not the latest that is left, or a command that is run twice would undo two.
		if id == "" && len(past) > 0 {
			id = past[0].ID
		}
		if id == "" || a.Arg(0) == "" && past[0].Undone && slices.ContainsFunc(past, func(p wire.PastImport) bool { return !p.Undone }) {
			return command.Usagef("the plan has no latest import that is yet to be undone; give the ID of one that planboard imports lists")
		}
		undone, err := a.Client.UndoImport(ctx, planID, id, how)
		if problem, ok := errors.AsType[*wire.Problem](err); ok && !a.AsJSON {
			problem.Detail = strings.Replace(problem.Detail, "set skip_changed", "add --skip-changed", 1)
		}
		if err != nil {
			return err
		}
		return a.Report(undone, func() { describeUndo(a, undone) })
	})
}

func describeUndo(a *command.Action, undone wire.UndoneImport) {
	archived, restored := "Archived", "restored"
	if undone.DryRun {
		archived, restored = "Would archive", "restore"
	}
	if undone.PlanArchived {
		a.Say("%s the plan, which that import made", archived)
		return
	}
	a.SayEdits(undone.Edits, undone.EditsLeftOut)
	for _, card := range undone.Kept {
		a.Say("! #%d %s cannot go back: %s", card.Number, card.Title, card.Reason)
	}
	if undone.KeptLeftOut > 0 {
		a.Say("! and %s cannot go back", say.Count(undone.KeptLeftOut, "more card"))
	}
	a.Say("%s %s, and %s %d", archived, say.Count(undone.Archived, "card"), restored, undone.Restored)
	a.Section("Warnings", strings.Join(undone.Warnings, "\n"))
	if undone.DryRun && len(undone.Kept) > 0 {
		a.Hint("That takes --skip-changed. Without it, nothing is undone.")
	}
}
