package formats

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// sheet reads a table whose every row is a card. Jira, Linear and Asana are dialects of it.
type sheet struct {
	*Board
	table
	dialect
	columns []column
	// order holds the columns' indexes, with those first whose meaning is surest.
	order []int
	// dateOrders holds what each column's dates say of their order, once one has been in doubt.
	dateOrders map[int]string
	said       map[string]bool
	// people holds the names of account ids.
	people map[string]string
}

func (b *Board) readSheet(format string, t table) error {
	if len(t.header) > maxColumns {
		return damaged(t.at, "the table has over %d columns; remove some", maxColumns)
	}
	if b.choices == nil && namesLanes(t.header) {
		b.Format = format
		return b.readWall(t)
	}
	s := &sheet{Board: b, table: t, said: map[string]bool{}, people: map[string]string{}}
	for i, header := range t.header {
		c := columnOf(header)
		c.header = cmp.Or(c.header, fmt.Sprintf("Column %d", i+1))
		s.columns, s.order = append(s.columns, c), append(s.order, i)
	}
	translateJira(s.columns)
	s.dialect = dialectOf(s.columns)
	b.Format, b.unordered, b.Exported = cmp.Or(s.format, format), !s.ordered, s.verbatim
	if err := s.choose(); err != nil {
		return err
	}
	slices.SortStableFunc(s.order, func(x, y int) int { return cmp.Compare(s.columns[x].rank, s.columns[y].rank) })
	for meaning, fields := range map[string][]string{
		"description": nil, "assignee": nil, "labels": nil, "due": nil, "priority": nil, "effort": nil, "parent": nil,
		"archived": nil, "capabilities": nil, "milestone": nil, asMetadata: nil, "deps": {"blocks"}, "status": {"done"},
	} {
		b.Lacks[meaning] = !s.has(meaning) && !slices.ContainsFunc(fields, s.has)
	}
	b.Counted = s.countsRows()
	err := s.eachRow(s.readRow)
	for _, c := range b.Cards {
		for i, comment := range c.Comments {
			c.Comments[i].Author = cmp.Or(oneLine(s.people[comment.Author]), comment.Author)
		}
	}
	return err
}

// countsRows reports whether the column of ids is one that people number afresh.
func (s *sheet) countsRows() bool {
	for _, i := range s.order {
		if c := s.columns[i]; c.meaning == "id" {
			return slices.Contains([]string{"number", "no", "nr", "wbs"}, c.squeezed)
		}
	}
	return false
}

func (s *sheet) has(meaning string) bool {
	return slices.ContainsFunc(s.columns, func(c column) bool { return c.meaning == meaning })
}

// titleEnding is that of a header such as Bug title, but not of Parent summary.
var titleEnding = regexp.MustCompile(`^(?:bug|defect|story|feature|ticket|item|epic|action|task|issue|requirement|case)s?(?:title|summary|name)$`)

// choose settles what each column means, and tells the Board.
func (s *sheet) choose() (err error) {
	for i, c := range s.columns {
		if meaning, ok := s.meanings[c.squeezed]; ok {
			s.columns[i].meaning = meaning
		}
	}
	for _, ch := range s.choices {
		found := false
		for i := range s.columns {
			if c := &s.columns[i]; ch.names(*c, i) {
				if found = true; c.meaning != ch.meaning {
					c.meaning, c.rank = ch.meaning, 0
				}
			}
		}
		if !found {
			err = fault.Invalid("columns", "invalid_value", "%s %d has no column %s; its headers are %s", s.unit, s.at, say.Quote(ch.header), s.headers())
		}
	}
	for _, mayBeTitle := range []func(column) bool{
		func(c column) bool {
			return c.meaning == asMetadata && s.score > 0 && titleEnding.MatchString(c.squeezed)
		},
		func(c column) bool { return c.meaning == "description" && s.score > 1 },
	} {
		if i := slices.IndexFunc(s.columns, mayBeTitle); i >= 0 && !s.has("title") {
			s.columns[i].meaning = "title"
		}
	}
	if len(s.columns) < 2 && !s.has("title") {
		return unknownFormat(fmt.Sprintf("%s %d is no header, and no line is a card", s.unit, max(s.at, 1)))
	}
	for _, c := range s.columns {
		s.Columns = append(s.Columns, wire.SheetColumn{Header: c.header, Meaning: c.meaning})
	}
	if err == nil && !s.has("title") {
		_ = s.eachRow(func(_ int, cells []string) error { s.noteExamples(cells); return errEnough })
		return fault.Invalid("columns", "no_title_column", "%s %d has no header such as Title, only %s; if the file is a table of cards, "+
			"say which column has their titles, as in columns=#1=title", s.unit, s.at, s.headers())
	}
	return err
}

func (s *sheet) headers() string {
	const shown = 12
	var quoted []string
	for _, c := range s.columns[:min(len(s.columns), shown)] {
		quoted = append(quoted, say.Quote(c.header))
	}
	return strings.Join(quoted, ", ")
}

func (s *sheet) noteExamples(cells []string) {
	for i, cell := range cells[:min(len(cells), len(s.Columns))] {
		if s.Columns[i].Example == "" {
			s.Columns[i].Example = strings.Clone(say.Cut(oneLine(cell), 60))
		}
	}
}

// once warns of something that holds for a whole column.
func (s *sheet) once(c column, format string, args ...any) {
	if !s.said[c.header] {
		s.said[c.header] = true
		s.Warnings.Add("column %s: %s", say.Quote(c.header), fmt.Sprintf(format, args...))
	}
}
