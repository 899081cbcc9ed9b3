package cards

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// readableColumn is the least width at which a column of cards is worth setting beside others.
const readableColumn = 24

func boardCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "board",
		Short:   "Show the plan's columns and their cards",
		Long:    "Show the plan's columns and their cards, side by side if the terminal is wide enough.",
		Example: "  planboard board --limit 5",
		Args:    command.Takes(0, 0),
	}
	limit := cmd.Flags().Int("limit", 20, "how many cards of each column to show, up to 1000")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		board, err := a.Client.Board(ctx, plan.ID, *limit)
		if err != nil {
			return err
		}
		return a.Report(board, func() {
			title := fmt.Sprintf("%s: %d of %d done", board.Plan.Name, board.Plan.Done, board.Plan.Total)
			if board.Plan.Paused {
				title += ", paused"
			}
			a.Say("%s", terminal.Cut(terminal.Line(title), a.Width()))
			a.Print("\n" + drawBoard(board, a.Width()))
			if board.Plan.Total == 0 {
				a.Hint("%s", noCards)
			}
		})
	})
}

func drawBoard(board wire.Board, width int) string {
	var columns [][]string
	needed := -terminal.Gap
	for _, column := range board.Columns {
		lines := columnLines(column)
		columns = append(columns, lines)
		widest := 0
		for _, line := range lines {
			widest = max(widest, terminal.Cells(line))
		}
		needed += min(widest, readableColumn) + terminal.Gap
	}
	if needed <= width {
		return terminal.Columns(width, columns)
	}
	var out strings.Builder
	for _, lines := range columns {
		out.WriteString(terminal.Cut(lines[0], width) + "\n")
		for _, line := range lines[1:] {
			out.WriteString(terminal.Cut("  "+line, width) + "\n")
		}
	}
	return out.String()
}

// columnLines is a column's heading, and then its cards.
func columnLines(column wire.BoardColumn) []string {
	count := fmt.Sprint(column.Count)
	if column.WIPLimit > 0 {
		count += fmt.Sprintf("/%d", column.WIPLimit)
	}
	lines := []string{terminal.Line(fmt.Sprintf("%s (%s)", column.Name, count))}
	for _, task := range column.Tasks {
		line := board.Ref(task.Number) + " " + task.Title
		if task.Assignee != "" {
			line += " @" + task.Assignee
		}
		lines = append(lines, terminal.Line(line))
		if note := command.CardNote(task); note != "" {
			lines = append(lines, "└ "+terminal.Line(note))
		}
	}
	if more := column.Count - len(column.Tasks); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return lines
}
