package command

import (
	"iter"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// Listing says how a list looks as a table.
type Listing[T any] struct {
	Heading []string
	Row     func(T) []string
	// Empty says what to do next when there are no rows.
	Empty string
}

// Table lays items out for a terminal of that width.
func (l Listing[T]) Table(width int, items []T) string {
	rows := make([][]string, len(items))
	for i, item := range items {
		rows[i] = l.Row(item)
	}
	return terminal.Table(width, l.Heading, rows)
}

// Report prints every page of a list as one.
func (l Listing[T]) Report(a *Action, list iter.Seq2[T, error]) error {
	items, err := client.Collect(list)
	if err != nil {
		return err
	}
	return a.Report(wire.List[T]{Items: items}, func() {
		if len(items) == 0 {
			a.Hint("%s", l.Empty)
		}
		a.Print(l.Table(a.Width(), items))
	})
}
