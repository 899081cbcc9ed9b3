package imports

import "github.com/planboard-dev/planboard/wire"

// maxListed is how many cards an answer lists. docs/reference/limits.md has it.
const maxListed = 1000

// listing keeps the first items of a list, and counts the rest.
type listing[T any] struct {
	items   []T
	leftOut int
}

func (l *listing[T]) add(item T) {
	if len(l.items) == maxListed {
		l.leftOut++
		return
	}
	l.items = append(l.items, item)
}

func (l *listing[T]) list() []T { return append([]T{}, l.items...) }

// listNew lists the cards that a plan gains, after those that change. A new plan's are told by its lanes.
func (a *applying) listNew() error {
	for i, c := range a.Cards {
		if a.options.PlanID != "" && a.matches[i] == nil {
			a.edits.add(wire.CardEdit{TaskID: a.ids[i], Number: a.known[a.ids[i]].Number, Title: c.Title, New: true, Fields: []wire.FieldEdit{}})
		}
	}
	return nil
}
