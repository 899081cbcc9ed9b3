package cards

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the plan's cards",
		Example: `  planboard list --state ready
  planboard list --assignee builder --json`,
		Args: command.Takes(0, 0),
	}
	var filter wire.TaskFilter
	flags, states := cmd.Flags(), strings.Join(command.AsStrings(wire.States), ", ")
	flags.StringVar(&filter.Status, "status", "", "only this `column`, in its order")
	flags.StringVar((*string)(&filter.State), "state", "", "only this `state`: "+states)
	flags.StringVar(&filter.Assignee, "assignee", "", "only cards assigned to this `name`")
	flags.StringVar(&filter.Label, "label", "", "only cards with this `label`")
	flags.StringVar(&filter.Milestone, "milestone", "", "only cards in the milestone with this `name`, or with - in none")
	flags.StringVar(&filter.Q, "search", "", "only cards with this `text` in their title or description")
	parent := flags.String("parent", "", "only the parts of the card with this `ID`")
	archived := flags.Bool("archived", false, "list the archived cards instead")
	command.CompleteFlags(cmd, command.FlagCompletions{
		"status": command.ColumnNames, "assignee": command.AgentNames, "parent": command.CardNumbers, "milestone": command.MilestoneNames,
	})
	command.CompleteChoices(cmd, "state", wire.States)
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		if filter.State != "" && !slices.Contains(wire.States, filter.State) {
			return command.Usagef("--state: cannot be %q; use one of: %s", filter.State, states)
		}
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		if filter.ParentID, err = a.CardID(ctx, *parent); err != nil {
			return err
		}
		filter.Archived = command.ArchivedIf(*archived)
		empty := "No card matches."
		if filter == (wire.TaskFilter{Archived: wire.ArchivedNo}) {
			empty = noCards
		}
		return command.Listing[wire.Task]{
			Heading: []string{"CARD", "TITLE", "COLUMN", "ASSIGNEE", "NOTE"},
			Empty:   empty,
			Row: func(task wire.Task) []string {
				return []string{board.Ref(task.Number), task.Title, task.Status, task.Assignee, command.CardNote(task)}
			},
		}.Report(a, a.Client.Tasks(ctx, plan.ID, filter))
	})
}

const noCards = `No cards yet. Add one: planboard create "TITLE"`
