package formats

import (
	"regexp"
	"slices"
	"strings"
)

var pipeRule = regexp.MustCompile(`^[\s|]*:?-+:?\s*\|(?:\s*:?-+:?\s*\|?)*\s*$`)

// findPipeTable finds the first Markdown table that is about tasks. Later ones with its header continue it.
func (b *Board) findPipeTable(text string) (found table, ok bool) {
	others := 0
	_ = eachPipeRow(text, func(number int, header, cells []string) error {
		switch {
		case cells != nil, ok && slices.Equal(header, found.header):
		case ok:
			others++
		case b.namesTasks(header) || namesLanes(header):
			found, ok = table{header: header, at: number, score: len(b.meaningsOf(header))}, true
		}
		return nil
	})
	if others > 0 {
		b.Warnings.Add("tables with other headers than those in line %d were skipped: %d", found.at, others)
	}
	found.rows = func(visit func(int, []string) error) error {
		return eachPipeRow(text, func(number int, header, cells []string) error {
			if cells == nil || !slices.Equal(header, found.header) {
				return nil
			}
			return visit(number, cells)
		})
	}
	return found, ok
}

// namesTasks tells a table of tasks from one of names and descriptions, which any document may have.
func (b *Board) namesTasks(header []string) bool {
	has := b.meaningsOf(header)
	return len(has) > 1 && (has["status"] || has["done"] || has["assignee"] || has["due"] || has["priority"] || has["effort"] || has["deps"])
}

// eachPipeRow visits each table's header, with no cells, and then its rows.
func eachPipeRow(text string, visit func(number int, header, cells []string) error) (err error) {
	var header []string
	number, above, fenced := 0, "", false
	for line := range strings.Lines(text) {
		number++
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "```"):
			header, fenced = nil, !fenced
		case fenced || !strings.Contains(line, "|"):
			header = nil
		case header != nil:
			err = visit(number, header, pipeCells(line))
		case pipeRule.MatchString(line) && strings.Contains(above, "|"):
			header = pipeCells(above)
			err = visit(number-1, header, nil)
		}
		if above = line; err != nil {
			return err
		}
	}
	return nil
}

func pipeCells(line string) []string {
	line = strings.ReplaceAll(line, `\|`, "\x00") // which text never holds
	cells := strings.SplitN(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|", maxColumns+1)
	for i, cell := range cells {
		cell = strings.TrimSpace(strings.ReplaceAll(cell, "\x00", "|"))
		if bold, ok := strings.CutPrefix(cell, "**"); ok && len(bold) > 2 && strings.Index(bold, "**") == len(bold)-2 {
			cell = bold[:len(bold)-2]
		}
		cells[i] = strings.ReplaceAll(cell, "<br>", "\n")
	}
	return cells
}
