package agent

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func heartbeatCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "heartbeat [ID]",
		Short:             "Renew a run's lease, and say how it is going",
		Long:              "Renew a run's lease, and print any comments made since the last heartbeat." + whichRun,
		Example:           `  planboard heartbeat --note "running the tests"`,
		Args:              command.Takes(0, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	note := cmd.Flags().String("note", "", "one line on what is happening, shown on the card")
	cursor := cmd.Flags().String("cursor", "", "print the comments that follow this `cursor` from --json, or all if it is empty, however many were printed before")
	command.AddUsageFlags(cmd)
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		id, err := a.OpenRun(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		beat := wire.Heartbeat{Note: *note}
		if beat.Usage, err = a.Usage(); err != nil {
			return err
		}
		if cmd.Flags().Changed("cursor") {
			beat.Cursor = wire.Set(*cursor)
		}
		run, err := a.Client.Heartbeat(ctx, id, beat)
		if err != nil {
			return err
		}
		if run.Outcome != nil && !a.AsJSON {
			return fmt.Errorf("the run has ended, so stop working on it: %s", run.Error)
		}
		return a.Report(run, func() {
			a.Say("Run %s holds its card until %s", run.ID, run.LeaseExpiresAt.Local().Format(time.TimeOnly))
			for _, comment := range run.Comments {
				a.Section("New comment by "+command.Author(comment), comment.Body)
			}
		})
	})
}
