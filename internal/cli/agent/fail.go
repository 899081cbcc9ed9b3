package agent

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func failCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fail [ID]",
		Short: "End a run without its work done",
		Long:  "End a run without its work done. The card is tried again until its retries are\nspent." + whichRun,
		Example: `  planboard fail --error "the tests do not compile"
  planboard fail 12 --outcome cancelled   # hands it back, and spends no retry`,
		Args:              command.Takes(0, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	var flags handoffFlags
	flags.addTo(cmd)
	why := cmd.Flags().String("error", "", "what went wrong, for the next attempt to read")
	outcome := cmd.Flags().String("outcome", "", "failed unless set; rate_limited and cancelled spend no retry")
	command.CompleteChoices(cmd, "outcome", []wire.Outcome{wire.Failed, wire.RateLimited, wire.Cancelled})
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		id, handoff, err := flags.read(ctx, a)
		if err != nil {
			return err
		}
		run, err := a.Client.Fail(ctx, id, wire.Failure{Error: *why, Outcome: wire.Outcome(*outcome), Handoff: handoff})
		return a.ReportVerdict(ctx, run, err)
	})
}
