package setup

import (
	"cmp"
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

var intakeListing = command.Listing[wire.Intake]{
	Heading: []string{"ID", "NAME", "TO", "A MINUTE", "STOPPED"},
	Empty:   `No intakes yet. Add one: planboard intake create "NAME"`,
	Row: func(i wire.Intake) []string {
		return []string{i.ID, i.Name, cmp.Or(i.Status, "the backlog"), strconv.Itoa(i.PerMinute), i.Stopped}
	},
}

func intakeCommand() *cobra.Command {
	cmd := command.WithPlan(&cobra.Command{
		Use:     "intake",
		Short:   "List the addresses that make cards from alerts, scripts and a public form",
		Example: "  planboard intake create Alerts --label incident\n  planboard intake",
		Args:    command.Takes(0, 0),
	}, func(ctx context.Context, a *command.Action, plan wire.Plan) error {
		return intakeListing.Report(a, a.Client.Intakes(ctx, plan.ID))
	})
	cmd.AddCommand(createIntakeCommand(), command.WithPlan(&cobra.Command{
		Use: "revoke ID", Short: "Revoke an intake's address for good", Example: "  planboard intake revoke 0a1b2c3d4e5f", Args: command.Takes(1, 1),
	}, func(ctx context.Context, a *command.Action, plan wire.Plan) error {
		if err := a.Client.RevokeIntake(ctx, plan.ID, a.Arg(0)); err != nil {
			return err
		}
		return a.Report(struct{}{}, func() { a.Say("Revoked. Its cards stay.") })
	}))
	return cmd
}

func createIntakeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "create NAME", Short: "Make an intake, and print its address", Example: "  planboard intake create Alerts", Args: command.Takes(1, 1)}
	var in wire.NewIntake
	cmd.Flags().StringVar(&in.Status, "status", "", "a ready `column`, where agents may take its cards with no triage")
	cmd.Flags().StringSliceVar(&in.Labels, "label", nil, "a `label` for each of its cards; repeat for more")
	rate := cmd.Flags().Int("per-minute", 0, "the most reports that it takes in a minute; 120 unless set")
	return command.WithPlan(cmd, func(ctx context.Context, a *command.Action, plan wire.Plan) error {
		in.Name, in.PerMinute = a.Arg(0), command.IfGiven(cmd.Flags(), "per-minute", *rate)
		made, err := a.Client.CreateIntake(ctx, plan.ID, in)
		if err != nil {
			return err
		}
		return a.Report(made, func() { a.Say("%s", made.URL) })
	})
}
