package reviewing

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// checkedOut is checkout's answer as JSON.
type checkedOut struct {
	TaskID string `json:"task_id"`
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

func checkoutCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:   "checkout ID",
		Short: "Check out a card's work in this clone, to try it",
		Long: `Check out a card's work in this clone, to try it.

It fetches the card's branch, and checks out the commit that an approval would
accept, on no branch. It runs no hooks, and stops if you have changes that are
not committed. "git switch -" goes back.`,
		Example:           "  planboard checkout 7",
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		work, err := workOf(ctx, a.Client, task)
		if err != nil {
			return err
		}
		if err := checkNothingToLose(ctx); err != nil {
			return err
		}
		commit, err := obtain(ctx, task, work)
		if err != nil {
			return err
		}
		if _, err := git(ctx, "switch", "--quiet", "--no-overwrite-ignore", "--detach", commit); err != nil {
			return command.Exitf(command.ExitConflict, "nothing was checked out: %w", err)
		}
		return a.Report(checkedOut{task.ID, work.Branch, commit}, func() {
			a.Say("Checked out #%d %s at commit %s, on no branch", task.Number, command.Quoted(task.Title), say.Commit(commit))
			if news := command.BranchNews(task); news != "" {
				a.Say("%s", news)
			}
			a.Hint("`git switch -` goes back.")
		})
	})
}

// workOf returns the branch, the commit and the base of the work that a task shows.
func workOf(ctx context.Context, c *client.Client, task wire.Task) (wire.Handoff, error) {
	if task.Work == nil {
		return wire.Handoff{}, command.Exitf(command.ExitConflict, "#%d has no work in git to check out; it is in %s", task.Number, command.ColumnAndNote(task))
	}
	work := wire.Handoff{Branch: task.Work.Branch, Commit: task.ReviewedCommit()}
	runs, err := client.Collect(c.Runs(ctx, task.ID))
	if run := board.ReviewedRun(task, runs); run != nil {
		work.Branch, work.BaseCommit = run.Branch, run.BaseCommit
	}
	return work, err
}
