package steering

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func runsCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:               "runs ID",
		Short:             "List every attempt at a card",
		Example:           "  planboard runs 12",
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		return command.Listing[wire.Run]{
			Heading: []string{"TRY", "RUN", "AGENT", "OUTCOME", "TIME", "COST", "RESULT"},
			Empty:   fmt.Sprintf("#%d has had no run. `planboard diagnostics` says why cards wait.", task.Number),
			Row: func(run wire.Run) []string {
				try := fmt.Sprint(run.Attempt)
				if run.Kind != wire.RunWork {
					try += " (" + string(run.Kind) + ")"
				}
				result := cmp.Or(run.Error, run.Summary, run.Note)
				if command.Waited(run) && task.Landing != nil && task.Retry.At != nil {
					result = "next try at " + task.Retry.At.Local().Format(time.TimeOnly) + "; " + result
				}
				return []string{try, run.ID, run.Agent, command.Outcome(run), command.TimeTaken(run), command.Cost(run.Usage), result}
			},
		}.Report(a, a.Client.Runs(ctx, task.ID))
	})
}
