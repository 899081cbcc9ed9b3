package formats

import (
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
)

const bothOrders = dayFirst + monthFirst

// date reads a date in a column. One that could be either way round goes by the option, else by the rest of its
// column, else by the other columns. The zero time is for a text that is no date.
func (s *sheet) date(column int, text string, line int) (time.Time, error) {
	dmy, mdy := readDate(text)
	order := s.options.DateOrder
	switch {
	case order != "" || dmy.Equal(mdy):
	case mdy.IsZero():
		order = dayFirst
	case dmy.IsZero():
		order = monthFirst
	default:
		order = s.orderOf(column)
	}
	switch {
	case order == monthFirst:
		return mdy, nil
	case order == dayFirst, dmy.Equal(mdy):
		return dmy, nil
	case order == "" && strings.Count(text, ".") >= 2: // no country writes month.day.year
		s.once(s.columns[column], "dates such as %s were read day first; date_order=mdy says otherwise", text)
		return dmy, nil
	}
	return time.Time{}, fault.Invalid("date_order", "ambiguous_date", "%s %d: %s under %s could be %s or %s, and the file's other dates do not settle it; "+
		"set date_order to dmy (day first) or mdy (month first)", s.unit, line, say.Quote(text), say.Quote(s.columns[column].header), dmy.Format("2 January"), mdy.Format("2 January"))
}

func (s *sheet) orderOf(column int) string {
	const anyColumn = -1
	if s.dateOrders == nil {
		s.dateOrders = map[int]string{}
		_ = s.eachRow(func(_ int, cells []string) error { // the pass that reads the cards meets any error again
			for i, cell := range cells[:min(len(cells), len(s.columns))] {
				if order := orderShown(cell); order != "" && !slices.Contains([]string{"title", "description", "id"}, s.columns[i].meaning) {
					for _, at := range []int{i, anyColumn} {
						if known := s.dateOrders[at]; known == "" {
							s.dateOrders[at] = order
						} else if known != order {
							s.dateOrders[at] = bothOrders
						}
					}
				}
			}
			return nil
		})
	}
	if order := s.dateOrders[column]; order != "" {
		return order
	}
	return s.dateOrders[anyColumn]
}

// orderShown returns the order of a date that can be read only one way round.
func orderShown(cell string) string {
	if cell = strings.TrimSpace(cell); len(cell) < len("1/13/27") || cell[0] < '0' || cell[0] > '9' || !strings.ContainsAny(cell[1:3], "/.-") {
		return ""
	}
	cell, _, _ = strings.Cut(cell, ";")
	switch dmy, mdy := readDate(cell); {
	case dmy.IsZero() == mdy.IsZero():
		return ""
	case mdy.IsZero():
		return dayFirst
	}
	return monthFirst
}
