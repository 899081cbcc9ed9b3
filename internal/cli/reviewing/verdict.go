package reviewing

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

// verdictFlags are what goes with approve and request-changes.
type verdictFlags struct {
	commit, comments string
	lines            []string
}

func (f *verdictFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.commit, "commit", "", "the `commit` that you reviewed; it is refused if the work is now another")
	flags.StringArrayVar(&f.lines, "line", nil, "a `comment` on a line, as 'PATH:LINE: TEXT' or 'PATH:FIRST-LAST: TEXT' (repeatable)")
	flags.StringVar(&f.comments, "comments", "", "comments on lines as the API takes them, with any side or suggestion: a `JSON` list, @FILE, or - for standard input")
}

// read also reads the arguments ID and COMMENT.
func (f *verdictFlags) read(ctx context.Context, a *command.Action) (task wire.Task, verdict wire.ReviewComment, err error) {
	if a.Cmd.Flags().Changed("commit") && f.commit == "" {
		return task, verdict, command.Usagef("--commit is empty; give 7 or more digits of the commit that `planboard show` names")
	}
	if f.comments == "-" && a.Arg(1) == "-" {
		return task, verdict, command.Usagef("COMMENT and --comments cannot both read standard input; use --comments @FILE")
	}
	listed, err := command.ReadList[wire.LineComment](a, "--comments", f.comments, `[{"path": "main.go", "line": 12, "body": "Why?"}]`)
	if err != nil {
		return task, verdict, err
	}
	typed, err := command.ParseLineComments("--line", f.lines)
	if err != nil {
		return task, verdict, err
	}
	verdict.Commit, verdict.Comments = f.commit, slices.Concat(listed, typed)
	task, verdict.Comment, err = a.CardAndComment(ctx)
	return task, verdict, err
}
