package agent

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func completeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "complete [ID]",
		Short: "End a run with its work done",
		Long:  "End a run with its work done. Under a runner, this takes effect once the worker\nhas exited and the card's check has passed." + whichRun,
		Example: `  planboard complete --summary "Sorted the list" --metadata '{"changed_files": ["output.txt"]}'
  planboard complete --summary "One bug" --blocking 'sort.go:41: The error is dropped'    # in a review`,
		Args:              command.Takes(0, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	var flags handoffFlags
	flags.addTo(cmd)
	var found findingFlags
	found.addTo(cmd)
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		if found.list == "-" && (flags.summary == "-" || flags.metadata == "-") {
			return command.Usagef("only one flag can read standard input; use --findings @FILE")
		}
		findings, err := found.read(a)
		if err != nil {
			return err
		}
		id, handoff, err := flags.read(ctx, a)
		if err != nil {
			return err
		}
		run, err := a.Client.Complete(ctx, id, wire.Completion{Handoff: handoff, Findings: findings})
		return a.ReportVerdict(ctx, run, err)
	})
}
