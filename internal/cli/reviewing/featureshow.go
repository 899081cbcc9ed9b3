package reviewing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/difftext"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

func showFeatureCommand() *cobra.Command {
	return withFeature(&cobra.Command{
		Use:     "show FEATURE",
		Short:   "List a feature's cards in reading order, with the check on the whole",
		Example: "  planboard feature show launch",
		Args:    command.Takes(1, 1),
	}, showFeature)
}

func showFeature(ctx context.Context, a *command.Action, ref client.FeatureRef) error {
	f, err := a.Client.Feature(ctx, ref)
	if err != nil {
		return err
	}
	return a.Report(f, func() { printFeature(a, f) })
}

func printFeature(a *command.Action, f wire.Feature) {
	a.Say("%s: %s", f.Title, say.Count(f.Total, "card"))
	a.Field("Cost", say.Cost(f.Cost.Cost()))
	if f.Total == 0 {
		return
	}
	var rows [][]string
	var seen []string
	for _, card := range f.Cards {
		if rows = append(rows, rowOf(card)); card.Approvable {
			seen = append(seen, fmt.Sprintf("%d=%s", card.Task.Number, say.Commit(card.Seen().Commit)))
		}
	}
	a.Print("\n" + terminal.Table(a.Width(), []string{"CARD", "LINE", "STATE", "COMMIT", "CHECK", "THREADS", "CHANGES", "COST"}, rows))
	for _, whole := range f.Wholes {
		printWhole(a, whole)
	}
	if len(f.Wholes) > 0 && len(f.OutsideGit) > 0 {
		a.Say("In no repository, and so in no merge: %s", board.Refs(f.OutsideGit))
	}
	if len(seen) > 0 {
		a.Hint("To approve just this work, give `planboard feature approve` the flag --commit %s", strings.Join(seen, ","))
	}
}

func rowOf(card wire.FeatureCard) []string {
	var check, threads, changes string
	switch {
	case card.Check != nil && card.Check.Passed:
		check = "passed"
	case card.Check != nil:
		check = "failed"
	case card.Task.Check != "":
		check = "not run"
	}
	if card.OpenThreads > 0 {
		threads = fmt.Sprint(card.OpenThreads, " open")
	}
	if card.Blocking > 0 {
		threads += fmt.Sprint(", ", card.Blocking, " blocking")
	}
	if card.Changes.Files > 0 {
		changes = sizeWords(card.Changes)
	}
	state := strings.TrimSuffix(card.Task.Status+"; "+command.CardNote(card.Task), "; ")
	return []string{board.Ref(card.Task.Number), card.Line.Title, state, say.Commit(card.Commit), check, threads, changes, say.Cost(card.Cost.Cost())}
}

func printWhole(a *command.Action, whole wire.Whole) {
	a.Print("\n")
	a.Say("The whole, in %s: %s", whole.Repo, whole.Detail)
	if whole.Status != wire.WholeWaiting {
		a.Field("Left out", board.Refs(whole.LeftOut))
	}
	result := whole.Result
	if result == nil {
		return
	}
	a.Field("Covers", covered(*result))
	if result.Conflict != nil {
		a.Field("Conflicts", strings.Join(result.Conflict.Files, ", "))
		return
	}
	a.Field("Changes", sizeWords(result.Changes))
	for _, check := range result.Checks {
		if check.Passed {
			a.Field("Passed", check.Command)
		} else {
			a.Field("Failed", check.Command)
			a.Section("Output", check.Output)
		}
	}
}

func diffFeatureCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff FEATURE",
		Short: "Show what all the cards of a feature change together",
		Example: `  planboard feature diff launch --stat
  planboard feature diff launch --raw | git apply`,
		Args: command.Takes(1, 1),
	}
	repo := cmd.Flags().String("repo", "", "the repository's `name`, if the feature is in several")
	stat := cmd.Flags().Bool("stat", false, "list the files, and no lines")
	raw := cmd.Flags().Bool("raw", false, "print the whole diff as git wrote it")
	withFeature(cmd, func(ctx context.Context, a *command.Action, ref client.FeatureRef) error {
		result, err := mergeOf(ctx, a, ref, *repo)
		if err != nil {
			return err
		}
		diff, err := a.Client.Diff(ctx, result.TaskID, wire.DiffQuery{Commit: result.Commit})
		if err != nil {
			return err
		}
		if *raw {
			return printRaw(ctx, a, diff, nil)
		}
		for i, file := range diff.Files {
			if *stat || file.Collapsed {
				continue
			}
			if diff.Files[i], err = a.Client.DiffFile(ctx, result.TaskID, wire.DiffQuery{Commit: result.Commit, Path: file.Path}); err != nil {
				return err
			}
		}
		return a.Report(diff, func() { printCombined(a, result, diff, *stat) })
	})
	cmd.MarkFlagsMutuallyExclusive("stat", "raw")
	cmd.MarkFlagsMutuallyExclusive("json", "raw")
	return cmd
}

// mergeOf returns the result that has a feature's combined diff, and warns if that is out of date.
func mergeOf(ctx context.Context, a *command.Action, ref client.FeatureRef, repo string) (none wire.WholeResult, _ error) {
	f, err := a.Client.Feature(ctx, ref)
	if len(f.Wholes) == 0 || err != nil {
		return none, cmp.Or(err, errNoWhole())
	}
	var repos []string
	for _, whole := range f.Wholes {
		repos = append(repos, whole.Repo)
	}
	i := slices.Index(repos, cmp.Or(repo, repos[0]))
	if i < 0 || repo == "" && len(repos) > 1 {
		return none, command.Usagef("--repo must name one of the feature's repositories: %s", strings.Join(repos, ", "))
	}
	whole := f.Wholes[i]
	if whole.Result == nil || whole.Result.Commit == "" {
		return none, command.Exitf(command.ExitNotFound, "there is no combined diff. %s", whole.Detail)
	}
	if whole.Result.Outdated {
		a.Hint("This diff is out of date. %s", whole.Detail)
	}
	return *whole.Result, nil
}

func printCombined(a *command.Action, result wire.WholeResult, diff wire.Diff, onlyList bool) {
	a.Field("Covers", covered(result))
	a.Field("Changes", sizeWords(result.Changes))
	for _, note := range diff.Notes {
		a.Field("Note", note)
	}
	a.Print("\n" + difftext.Files(diff.Files))
	if onlyList {
		return
	}
	for _, file := range diff.Files {
		a.Print("\n" + difftext.File(file, painter(a)))
		if file.Collapsed {
			a.Say("To see its lines: planboard diff %s --commit %s -- %s", result.TaskID, say.Commit(result.Commit), say.ShellWord(file.Path))
		}
	}
}
