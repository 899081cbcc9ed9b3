package agent

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

const whichRun = "\n\nInside a run, it needs no ID. Outside one, give a run's id, or a card's ID for\nthe run that the card has now."

// handoffFlags are what a run leaves behind, as complete and fail take it.
type handoffFlags struct {
	summary, metadata, branch, commit string
}

func (f *handoffFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.summary, "summary", "", "what was done, for reviewers and later cards; - reads standard input")
	flags.StringVar(&f.metadata, "metadata", "", "a `JSON` object, @FILE, or - for standard input")
	flags.StringVar(&f.branch, "branch", "", "the git branch that holds the work")
	flags.StringVar(&f.commit, "commit", "", "the git commit that holds the work, in hex")
	command.AddUsageFlags(cmd)
}

func (f *handoffFlags) read(ctx context.Context, a *command.Action) (runID string, handoff wire.Handoff, err error) {
	if f.summary == "-" && f.metadata == "-" {
		return "", handoff, command.Usagef("--summary and --metadata cannot both read standard input; use --metadata @FILE")
	}
	if len(a.Args) > 0 && !command.LooksLikeID(a.Arg(0)) {
		flag := map[string]string{"complete": "--summary", "fail": "--error"}[a.Cmd.Name()]
		return "", handoff, command.Usagef("%q is not a card or a run; give text with %s", a.Arg(0), flag)
	}
	handoff = wire.Handoff{Branch: f.branch, Commit: f.commit}
	if handoff.Summary, err = a.ReadText("--summary", f.summary); err != nil {
		return "", handoff, err
	}
	if handoff.Metadata, err = a.ReadMetadata(f.metadata); err != nil {
		return "", handoff, err
	}
	if handoff.Usage, err = a.Usage(); err != nil {
		return "", handoff, err
	}
	runID, err = a.OpenRun(ctx, a.Arg(0))
	return runID, handoff, err
}
