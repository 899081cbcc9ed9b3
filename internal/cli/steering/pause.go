package steering

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func pauseCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:     "pause",
		Short:   "Stop agents from claiming the plan's cards; open runs go on",
		Example: "  planboard pause",
		Args:    command.Takes(0, 0),
	}, func(ctx context.Context, a *command.Action) error {
		return setPaused(ctx, a, true, "Paused %s. Open runs go on, and nothing is claimed until `planboard resume`")
	})
}

func resumeCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:     "resume",
		Short:   "Let agents claim a paused plan's cards again",
		Example: "  planboard resume",
		Args:    command.Takes(0, 0),
	}, func(ctx context.Context, a *command.Action) error { return setPaused(ctx, a, false, "Resumed %s") })
}

func setPaused(ctx context.Context, a *command.Action, paused bool, format string) error {
	plan, err := a.Plan(ctx)
	if err != nil {
		return err
	}
	if plan, err = a.Client.UpdatePlan(ctx, plan.ID, wire.PlanPatch{Paused: wire.Set(paused)}); err != nil {
		return err
	}
	return a.Report(plan, func() { a.Say(format, command.Quoted(plan.Name)) })
}
