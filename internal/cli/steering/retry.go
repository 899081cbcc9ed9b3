package steering

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func retryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retry (ID... | --all)",
		Short: "Return blocked cards to the queue, with their work or without it",
		Long: `Return blocked cards to the queue, with their retries afresh. A card in git goes
on from its branch. With --discard it starts again from the base, on a new
branch, and the old one is kept.`,
		Example: `  planboard retry --all
  planboard retry 12 14 --discard`,
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	all := cmd.Flags().Bool("all", false, "every card that gave up; not those that a person or an agent blocked")
	discard := cmd.Flags().Bool("discard", false, "start again from the base branch")
	model := cmd.Flags().String("model", "", "ask for this `model` from now on; \"\" is the agent's usual one")
	agent := cmd.Flags().String("agent", "", "assign the cards to the agent of this `name`; \"\" is any")
	command.CompleteFlags(cmd, command.FlagCompletions{"agent": command.AgentNames})
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		if *all == (len(a.Args) > 0) {
			return command.Usagef("give either the cards to retry or --all")
		}
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		retry := wire.BulkRetry{Discard: *discard, Model: command.IfGiven(cmd.Flags(), "model", *model), Assignee: command.IfGiven(cmd.Flags(), "agent", *agent)}
		if !*all {
			ids, err := a.CardIDs(ctx, a.Args)
			if err != nil {
				return err
			}
			retry.TaskIDs = wire.Set(ids)
		}
		tasks, err := a.Client.RetryTasks(ctx, plan.ID, retry)
		if err != nil {
			return err
		}
		return a.Report(wire.List[wire.Task]{Items: tasks}, func() {
			if len(tasks) == 0 {
				a.Say("No card has given up.")
			}
			for _, task := range tasks {
				a.Say("Retrying #%d %s, now in %s", task.Number, command.Quoted(task.Title), command.ColumnAndNote(task))
			}
		})
	})
}
