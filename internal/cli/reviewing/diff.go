package reviewing

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/difftext"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff ID [PATH...]",
		Short: "Show what a card's work changes",
		Long: `Show what a card's work changes: its files, and then each line after its old and
its new number. A PATH is a file or a folder. Lock files and generated files are
only listed, unless a PATH names them. Inside a run, it needs no ID.`,
		Example: `  planboard diff 7
  planboard diff 7 internal/server --since review
  planboard diff 7 --raw | git apply
  planboard diff 7 logo.png --content new > logo.png`,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	var query wire.DiffQuery
	flags := cmd.Flags()
	flags.StringVar(&query.Since, "since", "", "only what is new since an earlier `commit` of the work or, with review, since you last reviewed it")
	flags.StringVar(&query.Commit, "commit", "", "an earlier attempt's `commit`, in place of the one under review")
	flags.IntVar(&query.Context, "context", 3, "unchanged `lines` around each change")
	stat := flags.Bool("stat", false, "list the files, and no lines")
	raw := flags.Bool("raw", false, "print the whole diff as git wrote it")
	side := flags.String("content", "", "print the whole of the file PATH, from this `side`: old or new")
	command.CompleteChoices(cmd, "content", wire.Sides)
	command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		if query.Context < 1 {
			return command.Usagef("--context must be 1 or more")
		}
		task, paths, err := cardAndPaths(ctx, a)
		if err != nil {
			return err
		}
		if flags.Changed("content") {
			return printContent(ctx, a, task, paths, wire.ContentQuery{Side: wire.Side(*side), Commit: query.Commit})
		}
		diff, err := a.Client.Diff(ctx, task.ID, query)
		if err != nil {
			return err
		}
		if err := a.WarnOfMissed(ctx, task); err != nil {
			return err
		}
		if *raw {
			return printRaw(ctx, a, diff, paths)
		}
		if diff.Files, err = narrow(task, diff.Files, paths); err != nil {
			return err
		}
		query.Commit, query.Since = diff.Commit, diff.Since // in case newer work arrives meanwhile
		for i, file := range diff.Files {
			if query.Path = file.Path; *stat || file.Collapsed && !slices.Contains(paths, file.Path) {
				continue
			}
			if diff.Files[i], err = a.Client.DiffFile(ctx, task.ID, query); err != nil {
				return err
			}
		}
		return a.Report(diff, func() { printDiff(a, task, diff, paths, *stat) })
	})
	cmd.MarkFlagsMutuallyExclusive("stat", "raw", "content")
	cmd.MarkFlagsMutuallyExclusive("json", "raw", "content")
	cmd.MarkFlagsMutuallyExclusive("since", "raw", "content") // git wrote no diff for most pairs of commits
	return cmd
}

// cardAndPaths reads the arguments ID and PATH. Inside a run, they may start with a path.
func cardAndPaths(ctx context.Context, a *command.Action) (task wire.Task, paths []string, err error) {
	args := a.Args
	if len(args) == 0 || a.OwnTask() != "" && !command.LooksLikeID(args[0]) {
		args = append([]string{a.OwnTask()}, args...)
	}
	for _, path := range args[1:] {
		paths = append(paths, strings.TrimSuffix(strings.TrimPrefix(path, "./"), "/"))
	}
	task, err = a.Card(ctx, args[0])
	return task, paths, err
}

// narrow keeps the files that some paths name, or all of them if there are no paths.
func narrow(task wire.Task, files []wire.DiffFile, paths []string) ([]wire.DiffFile, error) {
	if len(paths) == 0 {
		return files, nil
	}
	for _, path := range paths {
		if !slices.ContainsFunc(files, func(f wire.DiffFile) bool { return covers(path, f) }) {
			return nil, command.Exitf(command.ExitNotFound, "this diff has nothing at %q; `planboard diff %d --stat` lists its files", path, task.Number)
		}
	}
	return slices.DeleteFunc(files, func(f wire.DiffFile) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return covers(path, f) })
	}), nil
}

func covers(path string, f wire.DiffFile) bool {
	return path == "" || path == "." || path == f.Path || path == f.OldPath || strings.HasPrefix(f.Path, path+"/")
}

func printDiff(a *command.Action, task wire.Task, diff wire.Diff, paths []string, onlyList bool) {
	var added, removed int
	for _, file := range diff.Files {
		added, removed = added+file.Added, removed+file.Removed
	}
	a.Say("#%d %s", task.Number, task.Title)
	a.Field("Commit", say.Commit(diff.Commit))
	a.Field("Since", say.Commit(diff.Since))
	a.Field("Changes", fmt.Sprintf("%s, +%d -%d", say.Count(len(diff.Files), "file"), added, removed))
	for _, note := range diff.Notes {
		a.Field("Note", note)
	}
	if len(diff.Files) > 0 {
		a.Print("\n" + difftext.Files(diff.Files))
	}
	if onlyList {
		return
	}
	for _, file := range diff.Files {
		a.Print("\n" + difftext.File(file, painter(a)))
		if file.Collapsed && !slices.Contains(paths, file.Path) {
			a.Say("To see its lines: planboard diff %d -- %s", task.Number, say.ShellWord(file.Path))
		}
	}
}

var colours = map[wire.LineKind]string{wire.LineAdded: "32", wire.LineRemoved: "31", "": "36"}

func painter(a *command.Action) difftext.Painter {
	if !terminal.HasColour(a.Cmd.OutOrStdout()) {
		return difftext.Plain
	}
	return func(kind wire.LineKind, line string) string {
		if colours[kind] == "" {
			return line
		}
		return "\x1b[" + colours[kind] + "m" + line + "\x1b[0m"
	}
}

func printRaw(ctx context.Context, a *command.Action, diff wire.Diff, paths []string) error {
	if len(paths) > 0 {
		return command.Usagef("--raw prints the whole diff; leave out the PATH")
	}
	if diff.ArtifactID == "" {
		return command.Exitf(command.ExitNotFound, "there is no diff to print. %s", cmp.Or(strings.Join(diff.Notes, " "), "The work changes no file."))
	}
	var data bytes.Buffer
	return printData(a, &data, a.Client.DownloadArtifact(ctx, diff.ArtifactID, &data))
}

func printContent(ctx context.Context, a *command.Action, task wire.Task, paths []string, query wire.ContentQuery) error {
	if len(paths) != 1 {
		return command.Usagef("--content prints one file; give its PATH")
	}
	query.Path = paths[0]
	var data bytes.Buffer
	return printData(a, &data, a.Client.DownloadContent(ctx, task.ID, query, &data))
}

// printData prints bytes exactly, unless a terminal would act on them.
func printData(a *command.Action, data *bytes.Buffer, err error) error {
	switch {
	case err != nil:
	case terminal.Is(a.Cmd.OutOrStdout()):
		for line := range strings.Lines(data.String()) {
			a.Print(terminal.Code(strings.TrimSuffix(line, "\n")) + "\n")
		}
	default:
		a.Print(data.String())
	}
	return err
}
