package steering

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func blockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "block [ID] REASON",
		Short: "Keep a card from agents until someone unblocks it",
		Long: `Keep a card from agents until someone unblocks it. Blocking a running card
cancels its run.

Inside a run, leave out the ID to say that the run needs a person. Outside one,
a run's id does the same.`,
		Example: `  planboard block 12 "needs input: missing fixture"
  planboard block "Which database should this use?"   # inside a run`,
		Args:              command.Takes(1, 2),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	command.AddUsageFlags(cmd)
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		usage, err := a.Usage()
		if err != nil {
			return err
		}
		// A lone number is a card whose reason was forgotten.
		if len(a.Args) == 1 && (a.OwnRun() == "" || command.LooksLikeID(a.Arg(0))) {
			return command.Usagef("give a card and a reason, as in `planboard block 12 \"needs a fixture\"`; only inside a run may the card be left out")
		}
		reason, err := a.ReadText("REASON", a.Args[len(a.Args)-1])
		if err != nil {
			return err
		}
		block := wire.RunBlock{Reason: reason, Handoff: wire.Handoff{Usage: usage}}
		if len(a.Args) == 1 {
			return blockRun(ctx, a, a.OwnRun(), block)
		}
		run, err := a.FindRun(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		if run != nil {
			return blockRun(ctx, a, run.ID, block)
		}
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		if task.ID == a.OwnTask() && a.OwnRun() != "" {
			return blockRun(ctx, a, a.OwnRun(), block)
		}
		if usage != (wire.Usage{}) {
			return command.Usagef("usage belongs to a run; give the run's id in place of the card's")
		}
		if task, err = a.Client.BlockTask(ctx, task.ID, wire.Reason{Reason: reason}); err != nil {
			return err
		}
		return a.Report(task, func() {
			a.Say("Blocked #%d %s; `planboard unblock %[1]d` frees it", task.Number, command.Quoted(task.Title))
		})
	})
}

func blockRun(ctx context.Context, a *command.Action, runID string, block wire.RunBlock) error {
	run, err := a.Client.BlockRun(ctx, runID, block)
	return a.ReportVerdict(ctx, run, err)
}

func unblockCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:               "unblock ID [COMMENT]",
		Short:             "Return a card to the queue, with its retries afresh",
		Example:           `  planboard unblock 12 "The fixture is in testdata/ now"`,
		Args:              command.Takes(1, 2),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}, func(ctx context.Context, a *command.Action) error {
		task, comment, err := a.CardAndComment(ctx)
		if err != nil {
			return err
		}
		task, err = a.Client.UnblockTask(ctx, task.ID, wire.Reason{Reason: comment})
		return a.ReportCard("Unblocked", task, err)
	})
}
