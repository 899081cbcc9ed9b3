package cards

import (
	"context"
	"math"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func editCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "edit ID...",
		Short: "Change the fields of one card, or of several",
		Long: `Change the fields whose flags are given. A list is replaced whole, and an empty
value clears a field. Several cards are changed all or none.`,
		Example: `  planboard edit 12 --title "Sort the list" --priority 2
  planboard edit 12 --assignee "" --add-dep 9
  planboard edit 10 11 --due friday`,
		Args:              command.Takes(1, math.MaxInt),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	var flags cardFlags
	flags.addTo(cmd)
	title := cmd.Flags().String("title", "", "the title")
	add := cmd.Flags().StringSlice("add-dep", nil, "the `ID` of another card that must be done first")
	remove := cmd.Flags().StringSlice("remove-dep", nil, "the `ID` of a card to stop waiting for")
	command.CompleteFlags(cmd, command.FlagCompletions{"add-dep": command.CardNumbers, "remove-dep": command.CardNumbers})
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		var patch wire.TaskPatch
		if patch.TaskFields, err = flags.fields(ctx, a); err != nil {
			return err
		}
		patch.Title = command.IfGiven(cmd.Flags(), "title", *title)
		if len(*add)+len(*remove) > 0 {
			if len(a.Args) > 1 {
				return command.Usagef("--add-dep and --remove-dep change one card at a time; give one ID")
			}
			if patch.Deps.Given {
				return command.Usagef("--dep replaces every dependency, so it cannot go with --add-dep or --remove-dep")
			}
			deps, err := changedDeps(ctx, a, task.Deps, *add, *remove)
			if err != nil {
				return err
			}
			patch.Deps, patch.Was.Deps = wire.Set(deps), wire.Set(task.Deps)
		}
		if reflect.ValueOf(patch).IsZero() {
			return command.Usagef("say what to change, such as --title or --assignee; `planboard edit --help` lists the fields")
		}
		if len(a.Args) > 1 {
			return editSeveral(ctx, a, task.PlanID, patch.TaskFields)
		}
		task, err = a.Client.UpdateTask(ctx, task.ID, patch)
		return a.ReportCard("Edited", task, err)
	})
}

func editSeveral(ctx context.Context, a *command.Action, planID string, fields wire.TaskFields) error {
	ids, err := a.CardIDs(ctx, a.Args)
	if err != nil {
		return err
	}
	edited, err := a.Client.EditTasks(ctx, planID, wire.BulkEdit{TaskIDs: ids, Set: fields})
	if err != nil {
		return err
	}
	return a.Report(edited, func() {
		for _, task := range edited {
			a.SayCard("Edited", task)
		}
	})
}

func changedDeps(ctx context.Context, a *command.Action, deps, add, remove []string) ([]string, error) {
	added, err := a.CardIDs(ctx, add)
	if err != nil {
		return nil, err
	}
	removed, err := a.CardIDs(ctx, remove)
	if err != nil {
		return nil, err
	}
	next := []string{}
	for _, id := range slices.Concat(deps, added) {
		if !slices.Contains(removed, id) && !slices.Contains(next, id) {
			next = append(next, id)
		}
	}
	return next, nil
}
