package cards

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/text/say"
)

func attachCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "attach ID FILE",
		Short:   "Attach a file to a card, or store it with the card's open run",
		Example: "  planboard attach 12 screenshot.png\n  planboard attach 12 coverage.html --to-run",
		Args:    command.Takes(2, 2),
	}
	name := cmd.Flags().String("name", "", "store it under this name, and not its own")
	toRun := cmd.Flags().Bool("to-run", false, "store it as an artifact of your open run on the card")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		file, size, err := openToAttach(a.Arg(1))
		if err != nil {
			return err
		}
		defer file.Close()
		name := cmp.Or(*name, filepath.Base(file.Name()))
		if *toRun {
			return storeWithRun(ctx, a, name, file, size)
		}
		task, err := a.Card(ctx, a.Arg(0))
		if err != nil {
			return err
		}
		stored, err := a.Client.UploadAttachment(ctx, task.ID, name, file, size)
		if err != nil {
			return err
		}
		return a.Report(stored, func() {
			a.Say("Attached %s (%s) to #%d %s", command.Quoted(stored.Name), say.Count(stored.Bytes, "byte"), task.Number, command.Quoted(task.Title))
		})
	})
}

func storeWithRun(ctx context.Context, a *command.Action, name string, file *os.File, size int64) error {
	runID, err := a.OpenRun(ctx, a.Arg(0))
	if err != nil {
		return err
	}
	stored, err := a.Client.UploadArtifact(ctx, runID, name, file, size)
	if err != nil {
		return err
	}
	return a.Report(stored, func() {
		a.Say("Stored %s (%s) with run %s", command.Quoted(stored.Name), say.Count(stored.Bytes, "byte"), runID)
	})
}

// openToAttach takes only a plain file, since a repeat of the request reads it again.
func openToAttach(path string) (_ *os.File, size int64, _ error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, 0, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	case !info.Mode().IsRegular():
		return nil, 0, fmt.Errorf("%s is not a plain file; name one", path)
	case info.Size() > files.MaxBytes:
		return nil, 0, fmt.Errorf("%s is over %d MB; attach a smaller file, or link to it", path, files.MaxBytes>>20)
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}
