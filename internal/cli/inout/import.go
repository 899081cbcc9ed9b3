package inout

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/portability/formats"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

func importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Make a plan from a spreadsheet, a task list, or another tool's export",
		Long: `Make a plan from CSV, TSV, XLSX or Markdown, or from an export of Jira, Linear,
Asana, Trello, GitHub, Beads, Task Master or planboard. A FILE of - reads standard
input. With --plan, the cards go into that plan, and those that an earlier
import made are merged: what has been edited on the board stays.`,
		Example: `  planboard import jira.csv --dry-run
  planboard import tasks.xlsx --date-order dmy --columns 'Owner=assignee,#3=due'
  planboard import issues.json --plan release`,
		Args: command.Takes(1, 1), ValidArgsFunction: command.AnyFile,
	}
	var how wire.ImportOptions
	flags := cmd.Flags()
	flags.StringVar(&how.Name, "name", "", "of the new plan (default: the board's, or the file's)")
	flags.BoolVar(&how.DryRun, "dry-run", false, "show what would be made, and change nothing")
	flags.StringVar(&how.DateOrder, "date-order", "", "dmy or mdy, for dates such as 01/02/2027")
	flags.StringVar(&how.Columns, "columns", "", "what a spreadsheet's columns mean: HEADER=MEANING or #POSITION=MEANING, with commas")
	flags.StringVar(&how.Sheet, "sheet", "", "a workbook's sheet (default: the first with a table of cards)")
	flags.StringVar(&how.Encoding, "encoding", "", "the file's, such as windows-1251 (default: UTF-8, or else windows-1252)")
	flags.StringVar(&how.Headings, "headings", "", "columns or sections: what a Markdown list's headings are (default: those that name lanes are columns)")
	flags.StringVar(&how.Source, "source", "", "a name that keeps this file's ids apart from another's in the same plan")
	flags.BoolVar(&how.KeepCommands, "keep-commands", false, "keep a planboard export's checks and workspaces; for admins")
	command.CompleteChoices(cmd, "date-order", []string{"dmy", "mdy"})
	command.CompleteChoices(cmd, "headings", []string{"columns", "sections"})
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		// Only the flag counts: a plan in the environment or the folder must not be overwritten by accident.
		if cmd.Flags().Changed("plan") {
			plan, err := a.Plan(ctx)
			how.PlanID = plan.ID
			if err != nil {
				return err
			}
		}
		file, err := readUpload(a.Arg(0), cmd.InOrStdin())
		if err != nil {
			return err
		}
		if a.Arg(0) != "-" {
			how.Filename = filepath.Base(a.Arg(0))
		}
		report, finish := importBar(a)
		imported, err := a.Client.Import(ctx, bytes.NewReader(file), int64(len(file)), how, report)
		finish()
		if err != nil {
			if problem, ok := errors.AsType[*wire.Problem](err); ok && !a.AsJSON {
				problem.Detail = importFlags.Replace(problem.Detail)
			}
			return err
		}
		return a.Report(imported, func() { describeImport(a, imported) })
	})
}

// importFlags puts the server's advice in the command's words.
var importFlags = strings.NewReplacer(
	"set date_order to", "set --date-order to", "needs date_order", "needs --date-order", "date_order=", "--date-order ",
	"columns=#1=title", "--columns '#1=title'", "the sheet option", "--sheet", "set source to", "set --source to", "with keep_commands", "with --keep-commands",
	"set encoding to", "set --encoding to", "set headings to", "set --headings to",
)

func readUpload(name string, from io.Reader) ([]byte, error) {
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, command.Usagef("cannot read FILE: %w", err)
		}
		defer file.Close()
		from = file
	}
	data, err := io.ReadAll(io.LimitReader(from, formats.MaxBytes+1))
	if err != nil {
		return nil, command.Usagef("cannot read FILE: %w", err)
	}
	if len(data) > formats.MaxBytes {
		return nil, command.Usagef("%w", formats.TooLarge())
	}
	return data, nil
}

func importBar(a *command.Action) (report func(wire.ImportProgress), finish func()) {
	if a.AsJSON || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, func() {}
	}
	bar := progressbar.NewOptions(100, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("Importing"),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	return func(p wire.ImportProgress) { _ = bar.Set(99 * p.Done / max(p.Total, 1)) }, func() { _ = bar.Finish() }
}

func describeImport(a *command.Action, imported wire.Imported) {
	did := "Imported"
	if imported.DryRun {
		did = "Would import"
	}
	a.Say("%s %s from %s into %s", did, say.Count(imported.Tasks, "card"), imported.Format, command.Quoted(imported.Plan.Name))
	if imported.Updated+imported.Unchanged > 0 {
		a.Say("%d updated, %d unchanged", imported.Updated, imported.Unchanged)
	}
	var lanes, columns [][]string
	for _, lane := range imported.Board {
		lanes = append(lanes, []string{lane.Name, string(lane.Kind), strconv.Itoa(lane.Count), command.UnlessDefault(lane.Archived, 0), strings.Join(lane.Titles, "; ")})
	}
	a.Print("\n" + terminal.Table(a.Width(), []string{"COLUMN", "KIND", "CARDS", "ARCHIVED", "FIRST"}, lanes))
	for i, column := range imported.Columns {
		if column.Example != "" && imported.DryRun {
			columns = append(columns, []string{board.Ref(i + 1), column.Header, column.Meaning, column.Example})
		}
	}
	if columns != nil {
		a.Print("\n" + terminal.Table(a.Width(), []string{"", "HEADER", "READ AS", "EXAMPLE"}, columns))
	}
	if len(imported.Edits) > 0 {
		a.Print("\n")
		a.SayEdits(imported.Edits, imported.EditsLeftOut)
	}
	a.Section("New milestones", strings.Join(imported.Milestones, ", "))
	a.Section("Assumed", importFlags.Replace(strings.Join(imported.Assumed, "\n")))
	a.Section("Warnings", importFlags.Replace(strings.Join(imported.Warnings, "\n")))
	if !imported.DryRun {
		a.Hint("It is at %s/plans/%s. To update it from a newer file, add --plan %[2]s.", a.URL, imported.Plan.ID)
	}
	if imported.ID != "" {
		a.Hint("To take it back: planboard imports undo %s --plan %s", imported.ID, imported.Plan.ID)
	}
}
