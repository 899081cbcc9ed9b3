package terminal

import (
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

const (
	// Gap is the space between a table's columns.
	Gap = 2
	// maxPadding keeps one long cell from padding every row of a table that has no width to fit.
	maxPadding = 60
)

// Width returns how many cells a line of out may take: COLUMNS, else the terminal's width, else 0 for any.
func Width(out io.Writer) int {
	if width, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && width > 0 {
		return width
	}
	if file, ok := out.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			return width
		}
	}
	return 0
}

// Is reports whether out is a terminal.
func Is(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// HasColour reports whether out is a terminal whose user has not turned colours off.
func HasColour(out io.Writer) bool {
	return Is(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// Cells returns how much of a line some text takes. A wide character takes two cells.
func Cells(text string) int { return uniseg.StringWidth(text) }

// Cut shortens text to a width, between characters, and marks the cut. A width of 0 is any.
func Cut(text string, width int) string {
	if width <= 0 || Cells(text) <= width {
		return text
	}
	end, used := 0, 0
	for characters := uniseg.NewGraphemes(text); characters.Next(); {
		if used += characters.Width(); used >= width {
			break
		}
		_, end = characters.Positions()
	}
	return text[:end] + "…"
}

// Table lines up rows of equal length, each cell as a Line. To fit a width it cuts the widest columns first.
// A column that is empty below its heading is left out.
func Table(width int, heading []string, rows [][]string) string {
	var columns [][]string
	for i, name := range heading {
		column := []string{name}
		for _, row := range rows {
			column = append(column, Line(row[i]))
		}
		if slices.ContainsFunc(column[1:], func(cell string) bool { return cell != "" }) {
			columns = append(columns, column)
		}
	}
	return Columns(width, columns)
}

// Columns sets columns of any length side by side, each cell as a Line.
func Columns(width int, columns [][]string) string {
	widths, height := make([]int, len(columns)), 0
	for i, column := range columns {
		height = max(height, len(column))
		for _, cell := range column {
			widths[i] = max(widths[i], Cells(Line(cell)))
		}
	}
	if width > 0 {
		shrink(widths, width-Gap*(len(columns)-1))
	}
	var out strings.Builder
	for row := range height {
		var line strings.Builder
		for i, column := range columns {
			cell, room := "", widths[i]
			if row < len(column) {
				cell = Cut(Line(column[row]), room)
			}
			if width == 0 {
				room = min(room, maxPadding)
			}
			line.WriteString(cell + strings.Repeat(" ", max(room-Cells(cell), 0)+Gap))
		}
		out.WriteString(Cut(strings.TrimRight(line.String(), " "), width) + "\n")
	}
	return out.String()
}

func shrink(widths []int, room int) {
	total := 0
	for i := range widths {
		widths[i] = min(widths[i], max(room, 1))
		total += widths[i]
	}
	for ; total > max(room, len(widths)); total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
}
