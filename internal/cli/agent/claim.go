package agent

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func claimCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "claim [ID]",
		Short: "Take the next ready card, or a given one, and start a run",
		Long: `Take the next ready card, or a given one, and start a run. Keep it alive with
heartbeat, and end it with complete, fail or block. "planboard work" does all of
this for you.

It exits with 7 if nothing is ready. With --json it prints the run's token too.`,
		Example: `  planboard claim --agent builder --wait 1m
  planboard claim 12 --lease 1h`,
		Args:              command.Takes(0, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	var lease, wait command.SecondsFlag
	agent := cmd.Flags().String("agent", "", "the `name` to claim as; only an admin may give one that is not its token's")
	cmd.Flags().Var(&lease, "lease", "how long the run lasts without a heartbeat, up to 1h; 5m unless set")
	cmd.Flags().Var(&wait, "wait", "if nothing is ready, wait this long, up to 5m")
	review := cmd.Flags().Bool("review", false, "take work to review, as the plan's review agent")
	command.CompleteFlags(cmd, command.FlagCompletions{"agent": command.AgentNames})
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		claim := wire.Claim{Agent: *agent, LeaseS: command.IfGiven(cmd.Flags(), "lease", int(lease)), WaitS: float64(wait)}
		if *review {
			claim.Kind = wire.RunReview
		}
		var planID string
		if len(a.Args) > 0 {
			task, err := a.Card(ctx, a.Arg(0))
			if err != nil {
				return err
			}
			planID, claim.TaskID = task.PlanID, task.ID
		} else {
			plan, err := a.Plan(ctx)
			if err != nil {
				return err
			}
			planID = plan.ID
		}
		claimed, err := a.Client.Claim(ctx, planID, claim)
		if err != nil {
			return err
		}
		if claimed == nil {
			return command.Exitf(command.ExitNothing, "no card is ready for you; --wait waits for one, and `planboard diagnostics` says why cards wait")
		}
		return a.Report(claimed, func() {
			run, task := claimed.Run, claimed.Task
			a.Say("Claimed #%d %s as %s: run %s, %s", task.Number, command.Quoted(task.Title), run.Agent, run.ID, command.RunName(run.Kind, run.Attempt))
			a.Section("Context", claimed.Context.Text)
			a.Hint("Run `planboard heartbeat %s` at least every %d s, and then `planboard complete %[1]s --summary TEXT`.", run.ID, run.LeaseS)
		})
	})
}
