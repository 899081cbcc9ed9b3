package inout

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/portability/backup"
	"github.com/planboard-dev/planboard/internal/portability/formats"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export [FILE]",
		Short:   "Write the plan out as JSON, CSV or Markdown",
		Example: "  planboard export release.json\n  planboard export --format markdown > TODO.md",
		Args:    command.Takes(0, 1), ValidArgsFunction: command.AnyFile,
	}
	var how wire.ExportOptions
	cmd.Flags().StringVar(&how.Format, "format", "", "json, csv or markdown (default: by FILE's ending, or json)")
	cmd.Flags().BoolVar(&how.NoHistory, "no-history", false, "leave the events out of JSON")
	cmd.Flags().BoolVar(&how.NoFiles, "no-files", false, "leave attachments, and runs' logs and artifacts, out of JSON")
	command.CompleteChoices(cmd, "format", []string{"json", "csv", "markdown"})
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		name := a.Arg(0)
		ending := strings.ToLower(filepath.Ext(name))
		if slices.Contains([]string{".xlsx", ".xls", ".ods", ".tsv"}, ending) {
			return command.Usagef("an export cannot be a %s file; end the name with .csv, which a spreadsheet opens", ending)
		}
		how.Format = cmp.Or(how.Format, map[string]string{".csv": "csv", ".md": "markdown", ".markdown": "markdown"}[ending], "json")
		export := func(to io.Writer) error { return a.Client.Export(ctx, plan.ID, how, to) }
		switch {
		case name != "" && name != "-":
			if err := backup.WriteWhole(name, export); err != nil {
				return err
			}
			return a.Report(savedFile{name}, func() {
				a.Say("Exported %s to %s", command.Quoted(plan.Name), name)
				if saved, err := os.Stat(name); err == nil && saved.Size() > formats.MaxBytes {
					a.Hint("It is over the %d MB that an import takes. --no-history and --no-files make a smaller one.", formats.MaxBytes>>20)
				}
			})
		case term.IsTerminal(int(os.Stdout.Fd())):
			var text strings.Builder
			err := export(&text)
			a.Print(terminal.Text(text.String()))
			return err
		}
		return export(cmd.OutOrStdout())
	})
}

type savedFile struct {
	File string `json:"file"`
}
