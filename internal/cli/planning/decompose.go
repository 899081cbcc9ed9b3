package planning

import (
	"context"
	"fmt"
	"os"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

func decomposeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "decompose [GOAL]",
		Short: "Have the server's model break a goal or a card down, into a draft document",
		Long: `Have the server's model break a goal or a card down, into a draft document. No card
is made until that is approved. A GOAL of - reads standard input. Ctrl-C cancels.`,
		Example: `  planboard decompose "Add sign-in with passkeys" --num-tasks 6
  planboard decompose --card 12 "Keep the old API working"`,
		Args: command.Takes(0, 1),
	}
	var goal wire.Decomposition
	cmd.Flags().IntVar(&goal.NumTasks, "num-tasks", 0, "how many cards to ask for; the model chooses unless set")
	card := cmd.Flags().String("card", "", "the `ID` of a card to break down; GOAL is then guidance")
	command.CompleteFlags(cmd, command.FlagCompletions{"card": command.CardNumbers})
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		if goal.Goal, err = a.ReadText("GOAL", a.Arg(0)); err != nil {
			return err
		}
		if goal.TaskID, err = a.CardID(ctx, *card); err != nil {
			return err
		}
		report, finish := spinner(a)
		doc, err := a.Client.Decompose(ctx, plan.ID, goal, report)
		finish()
		if client.Code(err) == "no_model" {
			a.Hint("With no model, an agent can write the plan: `planboard create GOAL --planning`, or `planboard edit ID --planning`.")
		}
		if err != nil {
			return err
		}
		return a.Report(doc, func() {
			a.Print(terminal.Text(doc.Content))
			a.Hint("That is the draft %s. Read or edit it at %s, or make its cards with `planboard doc approve %[1]s`.", doc.Name, docLink(a, doc.DocInfo))
		})
	})
}

// spinner shows a model's progress, if someone is there to see it.
func spinner(a *command.Action) (report func(wire.DecomposeProgress), finish func()) {
	if a.AsJSON || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, func() {}
	}
	bar := progressbar.NewOptions(-1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSpinnerType(14), progressbar.OptionClearOnFinish())
	return func(p wire.DecomposeProgress) {
		doing := "Asking the model"
		if p.Attempt > 1 {
			doing = "Asking the model to correct its answer"
		}
		bar.Describe(fmt.Sprintf("%s: %s so far", doing, say.Count(p.Tasks, "task")))
	}, func() { _ = bar.Finish() }
}
