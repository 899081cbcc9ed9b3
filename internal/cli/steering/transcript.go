package steering

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/steptext"
	"github.com/planboard-dev/planboard/wire"
)

func transcriptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "transcript ID",
		Short: "Print what a card's agent says and does",
		Long: `Print the transcript of a card's last run, or of the run with that id: what the
agent says, its to-do list, each tool that it calls, and what it is told.

With -f it goes on until the run ends, and first waits for a run if the card has
had none. It prints each step once that has ended, and a request for permission
at once. With --json it prints a list, or with -f each change on a line.`,
		Example: `  planboard transcript 12 -f
  planboard transcript 12 --attempt 1 --full`,
		Args:              command.Takes(1, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	var flags runFlags
	flags.addTo(cmd)
	full := cmd.Flags().Bool("full", false, "also print the agent's thoughts, and each tool's command, edits and result")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		run, err := flags.find(ctx, a)
		if err != nil {
			return err
		}
		printer := &stepPrinter{Action: a, run: run.ID, full: *full, unfinished: map[int64]wire.Step{}}
		if flags.follow {
			return printer.follow(ctx)
		}
		return printer.printAll(ctx)
	})
}

type stepPrinter struct {
	*command.Action
	run  string
	full bool
	// last is the highest position that has been seen.
	last int64
	// unfinished holds the steps that may still grow, by position. They are not printed yet.
	unfinished map[int64]wire.Step
}

func (p *stepPrinter) printAll(ctx context.Context) error {
	steps, err := client.Collect(p.Client.Steps(ctx, p.run))
	if err != nil {
		return err
	}
	return p.Report(wire.List[wire.Step]{Items: append([]wire.Step{}, steps...)}, func() {
		if len(steps) == 0 {
			p.Hint("Run %s has no transcript. `planboard log %[1]s` prints its output.", p.run)
		}
		for _, step := range steps {
			p.Print(steptext.Gap(p.last, step.Position) + steptext.Text(step, p.full))
			p.last = step.Position
		}
	})
}

func (p *stepPrinter) follow(ctx context.Context) (err error) {
	for page := (wire.Steps{}); !page.Ended; {
		if page, err = p.Client.StepsAfter(ctx, p.run, page.Revision, logWait); err != nil {
			return err
		}
		slices.SortFunc(page.Items, func(a, b wire.Step) int { return cmp.Compare(a.Position, b.Position) })
		for _, step := range page.Items {
			if err := p.Stream(step, func() { p.take(step) }); err != nil {
				return err
			}
		}
	}
	p.printUnfinished(func(wire.Step) bool { return true })
	return sayEnded(ctx, p.Action, p.run)
}

// take prints a step that has come or changed, unless it may still grow. Words have ended once another step follows them.
func (p *stepPrinter) take(step wire.Step) {
	delete(p.unfinished, step.Position)
	p.last = max(p.last, step.Position)
	p.printUnfinished(func(held wire.Step) bool { return held.Kind != wire.StepTool && held.Position < step.Position })
	isWords := step.Kind == wire.StepMessage || step.Kind == wire.StepThought
	if isWords && step.Position == p.last || step.Kind == wire.StepTool && !step.Status.Over() {
		p.unfinished[step.Position] = step
		return
	}
	p.Print(steptext.Text(step, p.full))
	if step.Asks() {
		// With its step, since another request may have taken its place by then.
		p.Hint("Answer with `planboard allow %s --step %s`, or with `deny`.", p.Arg(0), say.ShellWord(step.ID))
	}
}

func (p *stepPrinter) printUnfinished(isDue func(wire.Step) bool) {
	for _, position := range slices.Sorted(maps.Keys(p.unfinished)) {
		if step := p.unfinished[position]; isDue(step) {
			p.Print(steptext.Text(step, p.full))
			delete(p.unfinished, position)
		}
	}
}
