package formats

import (
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/text/say"
)

// Warnings say what could not be kept.
type Warnings struct {
	kept    []string
	dropped int
}

// Add adds a warning.
func (w *Warnings) Add(format string, args ...any) {
	if len(w.kept) == maxWarnings {
		w.dropped++
		return
	}
	w.kept = append(slices.Clip(w.kept), fmt.Sprintf(format, args...)) // clipped, so that copies part ways
}

// List returns the warnings, and then a count of any that were past the limit.
func (w Warnings) List() []string {
	list := append([]string{}, w.kept...)
	if w.dropped > 0 {
		list = append(list, fmt.Sprintf("and %d more warnings", w.dropped))
	}
	return list
}

// Where names a card in a warning.
func (b *Board) Where(c *Card) string {
	if c.Title == "" {
		return fmt.Sprintf("%s %d", b.unit, c.line)
	}
	return fmt.Sprintf("%s %d (%s)", b.unit, c.line, say.Quote(c.Title))
}

func (b *Board) warn(c *Card, format string, args ...any) {
	b.Warnings.Add("%s: %s", b.Where(c), fmt.Sprintf(format, args...))
}
