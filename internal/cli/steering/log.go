package steering

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

const (
	logWait = 30 * time.Second
	// followRetryFor is how long a command that follows waits for a server to come back.
	followRetryFor = 10 * time.Minute
)

func logCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log ID",
		Short: "Print the output of a card's last run",
		Long: `Print the output of a card's last run, or of the run with that id, without its
colours and control codes.

With -f it goes on until the run ends, and first waits for a run if the card has
had none. With --json it prints one object, or with -f one on each line.`,
		Example: `  planboard log 12 -f
  planboard log 12 --attempt 1`,
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	var flags runFlags
	flags.addTo(cmd)
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		run, err := flags.find(ctx, a)
		switch {
		case err != nil:
			return err
		case flags.follow:
			return followLog(ctx, a, run.ID)
		}
		return printLog(ctx, a, run.ID)
	})
}

// runFlags say which run's output a command prints, and for how long.
type runFlags struct {
	follow  bool
	attempt int
}

func (f *runFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&f.follow, "follow", "f", false, "go on printing until the run ends")
	cmd.Flags().IntVar(&f.attempt, "attempt", 0, "which attempt, counted from 1 (default: the last)")
}

// find returns the run in the first argument, or one of the card's that is there.
func (f runFlags) find(ctx context.Context, a *command.Action) (*wire.Run, error) {
	if f.follow {
		a.Client = a.Client.With(client.WithRetryFor(followRetryFor))
	}
	if run, err := a.FindRun(ctx, a.Arg(0)); run != nil {
		return run, err
	}
	return attemptAt(ctx, a, f.attempt, f.follow)
}

// attemptAt returns one of the runs of the card in the first argument: the last, if attempt is 0.
func attemptAt(ctx context.Context, a *command.Action, attempt int, wait bool) (*wire.Run, error) {
	task, err := a.Card(ctx, a.Arg(0))
	if err != nil {
		return nil, err
	}
	// Read before the runs, so that one which starts in between is not missed.
	plan, err := a.Client.Plan(ctx, task.PlanID)
	if err != nil {
		return nil, err
	}
	runs, err := client.Collect(a.Client.Runs(ctx, task.ID))
	// An attempt comes before its reviews and landings, which have its number.
	at := slices.IndexFunc(runs, func(run wire.Run) bool { return run.Attempt == attempt })
	switch {
	case err != nil:
		return nil, err
	case at >= 0:
		return &runs[at], nil
	case attempt != 0:
		return nil, command.Exitf(command.ExitNotFound, "#%d has no attempt %d; it has had %s", task.Number, attempt, say.Count(len(runs), "run"))
	case len(runs) > 0:
		return &runs[len(runs)-1], nil
	case !wait:
		return nil, command.Exitf(command.ExitNotFound, "#%d has had no run, so it has no log; -f waits for one", task.Number)
	}
	a.Hint("Waiting for an agent to take #%d. Ctrl-C stops.", task.Number)
	for event, err := range a.Client.Follow(ctx, plan.ID, client.After(plan)) {
		if err != nil {
			return nil, err
		}
		if event.Type == wire.RunStarted && event.TaskID == task.ID {
			break
		}
	}
	return attemptAt(ctx, a, 1, false)
}

func printLog(ctx context.Context, a *command.Action, runID string) error {
	var whole wire.Log
	for !whole.Ended {
		piece, err := a.Client.Log(ctx, runID, whole.Next, 0)
		if err != nil {
			return err
		}
		whole = wire.Log{Text: whole.Text + piece.Text, Next: piece.Next, Ended: piece.Ended}
		// The server stores less than this, so more means that a worker prints as fast as this reads.
		if piece.Text == "" || len(whole.Text) > command.MaxInputBytes {
			break
		}
	}
	return a.Report(whole, func() {
		if whole.Text == "" {
			a.Hint("Run %s has printed nothing.", runID)
		}
		a.Print(terminal.Text(whole.Text))
	})
}

func followLog(ctx context.Context, a *command.Action, runID string) (err error) {
	for piece := (wire.Log{}); !piece.Ended; {
		if piece, err = a.Client.Log(ctx, runID, piece.Next, logWait); err != nil {
			return err
		}
		if piece.Text == "" && !piece.Ended {
			continue
		}
		if err := a.Stream(piece, func() { a.Print(terminal.Text(piece.Text)) }); err != nil {
			return err
		}
	}
	return sayEnded(ctx, a, runID)
}

func sayEnded(ctx context.Context, a *command.Action, runID string) error {
	run, err := a.Client.Run(ctx, runID)
	if err == nil {
		a.Hint("%s ended: %s", command.RunTitle(run), command.Outcome(run))
	}
	return err
}
