package cards

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func createCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create TITLE",
		Short: "Add a card, ready for an agent to take",
		Long: `Add a card to the ready column, where an agent may take it at once. Use --status
to keep it elsewhere. Inside a run, it adds a follow-up to the run's card.`,
		Example: `  planboard create "Sort input.txt" --workspace dir:data --check "sort -c output.txt"
  planboard create "Announce it" --dep 1 --assignee writer --needs-review --body - < notes.md`,
		Args: command.Takes(1, 1),
	}
	var flags cardFlags
	flags.addTo(cmd)
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		fields, err := flags.fields(ctx, a)
		if err != nil {
			return err
		}
		fields.Title = wire.Set(a.Arg(0))
		// A run's token may not choose a column; the server puts its follow-ups in the ready one.
		if !fields.Status.Given && a.Me.RunID == "" {
			fields.Status = readyColumn(plan)
		}
		task, err := a.Client.CreateTask(ctx, plan.ID, wire.NewTask{TaskFields: fields})
		if err != nil {
			return err
		}
		return a.Report(task, func() {
			a.Say("Created #%d %s in %s", task.Number, command.Quoted(task.Title), command.ColumnAndNote(task))
		})
	})
}

// readyColumn names the first ready column, else the last backlog one, else none.
func readyColumn(plan wire.Plan) (name wire.Optional[string]) {
	for _, column := range plan.Columns {
		switch column.Kind {
		case wire.KindReady:
			return wire.Set(column.Name)
		case wire.KindBacklog:
			name = wire.Set(column.Name)
		}
	}
	return name
}
