package formats

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

const (
	maxHeaderRow = 30
	maxColumns   = 5000
	// sampleBytes is how much of a text is looked at for its header.
	sampleBytes = 1 << 20
)

// rows calls visit with each row's number and cells, until that returns an error. The cells are reused.
type rows func(visit func(number int, cells []string) error) error

// errEnough stops a pass over rows.
var errEnough = errors.New("enough rows")

// table is some rows, and which of them is the header.
type table struct {
	rows   rows
	header []string
	at     int // the header's row
	// score is how many meanings the header's cells have.
	score int
	// commas is set if the cells are separated by them, so that a number's comma groups thousands.
	commas bool
}

// eachRow visits the rows under the header, but not a blank one, nor the header again.
func (t table) eachRow(visit func(int, []string) error) error {
	return t.rows(func(number int, cells []string) error {
		if number <= t.at || slices.Equal(cells, t.header) || !slices.ContainsFunc(cells, func(cell string) bool { return !isBlank(cell) }) {
			return nil
		}
		return visit(number, cells)
	})
}

// meaningsOf returns those that a row would have as the header.
func (b *Board) meaningsOf(cells []string) map[string]bool {
	meanings := map[string]bool{}
	for i, cell := range cells {
		if isBlank(cell) {
			continue
		}
		c := columnOf(cell)
		for _, ch := range b.choices {
			if ch.header[0] != '#' && ch.names(c, i) {
				c.meaning = ch.meaning
			}
		}
		if c.meaning != asMetadata {
			meanings[c.meaning] = true
		}
	}
	return meanings
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// findHeader takes the row near the top that names the most fields, or else the first of the widest.
func (b *Board) findHeader(all rows) table {
	best, seen, widest := table{rows: all}, 0, 0
	_ = all(func(number int, cells []string) error { // the pass that reads the cards meets any error again
		width := 0
		for _, cell := range cells {
			if !isBlank(cell) {
				width++
			}
		}
		// A title above the table may be a word such as "Tasks", and a card's cell one such as "Done".
		score := len(b.meaningsOf(cells))
		if widest < 2 && width > 1 && best.score < 2 || score > best.score && (score > 1 || widest < 2) || best.at == 0 && width > 0 {
			best.header, best.at, best.score = slices.Clone(cells), number, score
		}
		if widest = max(widest, width); width > 0 {
			seen++
		}
		if seen == maxHeaderRow || best.score > 3 {
			return errEnough
		}
		return nil
	})
	return best
}

var separatorLine = regexp.MustCompile(`(?i)^"?sep=(.)"?[,;]*\r?\n`)

// findTable tries each separator.
func (b *Board) findTable(text string) (best table) {
	separators, skipped := ",;\t|", 0
	if match := separatorLine.FindStringSubmatch(text); match != nil && strings.Contains(separators, match[1]) {
		separators, text, skipped = match[1], text[len(match[0]):], 1
	}
	for _, separator := range []byte(separators) {
		t := b.findHeader(delimited{text[:min(len(text), sampleBytes)], separator, skipped}.rows)
		markdown := separator == '|' && len(t.header) > 0 && strings.TrimSpace(t.header[0]) == ""
		if best.rows == nil || !markdown && (t.score > best.score || t.score == best.score && len(t.header) > len(best.header)) {
			best = t
			best.rows, best.commas = delimited{text, separator, skipped}.rows, separator == ','
		}
	}
	return best
}

// delimited is CSV with any separator. Its rows are numbered by the line that they start on.
type delimited struct {
	text      string
	separator byte
	skipped   int
}

func (d delimited) rows(visit func(int, []string) error) error {
	var cells []string
	widths := struct{ last, steady int }{}
	for offset, line := 0, d.skipped; offset < len(d.text); {
		var end int
		var closed bool
		if cells, end, closed = d.row(offset, cells[:0]); !closed {
			return damaged(line+1, "a quote opens in this row and never closes, as when a file is cut short; export it again")
		}
		row := d.text[offset:end]
		if len(cells) > 1 || strings.TrimSpace(cells[0]) != "" {
			if end == len(d.text) && !strings.HasSuffix(row, "\n") && !strings.HasSuffix(row, "\r") && len(cells) < widths.last && widths.steady > 0 {
				return damaged(line+1, "the last row stops after %d of %d cells, as when a file is cut short; "+
					"export it again or, if it is whole, end it with a line break", len(cells), widths.last)
			}
			if widths.steady++; len(cells) != widths.last {
				widths.last, widths.steady = len(cells), len(cells)/6 // a wide header is a tool's, which fills every row
			}
			if err := visit(line+1, cells); err != nil {
				return err
			}
		}
		offset, line = end, line+strings.Count(row[:len(row)-1], "\n")+1
	}
	return nil
}

// row reads the row at start as a spreadsheet does: a quote counts only at the start of a cell. encoding/csv
// either refuses a stray quote, or misses one that never closes; and it copies every cell.
func (d delimited) row(start int, cells []string) (_ []string, end int, closed bool) {
	for rest := d.text[start:]; ; rest = rest[1:] {
		var quoted string
		if inside, ok := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`); ok {
			length := quotedLength(inside)
			if length < 0 {
				return cells, len(d.text), false
			}
			quoted, rest = strings.ReplaceAll(strings.ReplaceAll(inside[:length], `""`, `"`), "\r\n", "\n"), inside[length+1:]
		}
		length := 0
		for length < len(rest) && rest[length] != d.separator && rest[length] != '\n' && rest[length] != '\r' {
			length++
		}
		if len(cells) <= maxColumns {
			cells = append(cells, quoted+rest[:length])
		}
		if rest = rest[length:]; rest == "" || rest[0] != d.separator {
			// Excel on a Mac ends a row with CR alone, and Python on Windows with two and an LF.
			if next := strings.TrimPrefix(strings.TrimPrefix(rest, "\r"), "\r"); strings.HasPrefix(next, "\n") {
				rest = next
			}
			return cells, min(len(d.text)-len(rest)+1, len(d.text)), true
		}
	}
}

// quotedLength returns how far it is to the closing quote, or -1.
func quotedLength(text string) int {
	for length := 0; ; length += 2 {
		next := strings.IndexByte(text[length:], '"')
		if next < 0 {
			return -1
		}
		if length += next; !strings.HasPrefix(text[length:], `""`) {
			return length
		}
	}
}
