package cards

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func descriptionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "descriptions ID",
		Short: "Show a card's earlier descriptions, or restore one",
		Example: `  planboard descriptions 12
  planboard descriptions 12 --restore 348`,
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	restore := cmd.Flags().Int64("restore", 0, "put back the text that this `edit` replaced")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		edits, err := descriptionEdits(ctx, a, task.ID)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("restore") {
			return restoreDescription(ctx, a, task, edits, *restore)
		}
		return a.Report(wire.List[wire.Event]{Items: edits}, func() {
			if len(edits) == 0 {
				a.Say("#%d has had no other description", task.Number)
			}
			for _, edit := range edits {
				heading := fmt.Sprintf("Before edit %d, by %s, %s", edit.Seq, edit.Actor, command.LocalTime(edit.At))
				a.Section(heading, edit.ReplacedDescription())
			}
		})
	})
}

// descriptionEdits returns the events that replaced some text, newest first.
func descriptionEdits(ctx context.Context, a *command.Action, taskID string) ([]wire.Event, error) {
	edits := []wire.Event{}
	for event, err := range a.Client.TaskEvents(ctx, taskID) {
		if err != nil {
			return nil, err
		}
		if event.ReplacedDescription() != "" {
			edits = append(edits, event)
		}
	}
	return edits, nil
}

func restoreDescription(ctx context.Context, a *command.Action, task wire.Task, edits []wire.Event, seq int64) error {
	i := slices.IndexFunc(edits, func(edit wire.Event) bool { return edit.Seq == seq })
	if i < 0 {
		return command.Usagef("--restore: #%d has no edit %d; run this without --restore to list them", task.Number, seq)
	}
	task, err := a.Client.UpdateTask(ctx, task.ID, wire.TaskPatch{
		TaskFields: wire.TaskFields{Description: wire.Set(edits[i].ReplacedDescription())},
		Was:        wire.TaskFields{Description: wire.Set(task.Description)},
	})
	if err != nil {
		return err
	}
	return a.Report(task, func() { a.Say("Restored the description of #%d %s", task.Number, command.Quoted(task.Title)) })
}
