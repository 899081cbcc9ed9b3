package apptest

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

// Mark has Events and Happened start after the plan's newest event, whose seq it returns. A World starts marked.
func (w *World) Mark() int64 {
	w.T.Helper()
	w.mark = Try(w.Plans.Get(w.Ctx, w.Admin, w.Plan.ID)).OK(w.T).Seq
	return w.mark
}

// Events returns the plan's events since the mark.
func (w *World) Events() []wire.Event {
	w.T.Helper()
	return w.wholeLog()[w.mark:]
}

// Happened checks the events since the mark, and moves the mark past them. Each is written as its type and, if it has a
// card, the title that the card was made with: "plan.updated, task.moved a". With "", it checks that there were none.
func (w *World) Happened(want string) {
	w.T.Helper()
	titles := map[string]string{}
	var got []string
	log := w.wholeLog()
	for _, event := range log {
		if event.Type == wire.TaskCreated {
			titles[event.TaskID] = Try(wire.Task{}.With(event.Set)).OK(w.T).Title
		}
		if event.Seq > w.mark {
			got = append(got, strings.TrimSpace(string(event.Type)+" "+titles[event.TaskID]))
		}
	}
	w.mark = int64(len(log))
	expect.Equal(w.T, "the events", strings.Join(got, ", "), want)
}

// Cards returns the plan's cards by number, archived ones too. They are folded from the log, as a viewer has them.
func (w *World) Cards() []wire.Task {
	w.T.Helper()
	cards := map[string]wire.Task{}
	for _, event := range w.wholeLog() {
		if len(event.Set) > 0 {
			cards[event.TaskID] = Try(cards[event.TaskID].With(event.Set)).OK(w.T)
		}
	}
	return slices.SortedFunc(maps.Values(cards), func(a, b wire.Task) int { return cmp.Compare(a.Number, b.Number) })
}

// Picture returns the board in one line, such as "todo: a b | done: c", without its empty columns.
func (w *World) Picture() string {
	w.T.Helper()
	cards := w.Cards()
	slices.SortStableFunc(cards, func(a, b wire.Task) int { return cmp.Compare(a.Rank, b.Rank) })
	var columns []string
	for _, column := range Try(w.Plans.Get(w.Ctx, w.Admin, w.Plan.ID)).OK(w.T).Columns {
		inColumn := slices.DeleteFunc(slices.Clone(cards), func(card wire.Task) bool { return card.Archived || card.ColumnID != column.ID })
		if len(inColumn) > 0 {
			columns = append(columns, column.Name+": "+Titles(inColumn))
		}
	}
	return strings.Join(columns, " | ")
}

// Audit returns the entries of the audit log, oldest first.
func (w *World) Audit() []wire.AuditEntry {
	w.T.Helper()
	entries := All(w.T, 1000, func(p wire.Paging) (wire.List[wire.AuditEntry], error) { return w.People.Audit(w.Ctx, w.Admin, p) })
	slices.Reverse(entries)
	return entries
}

func (w *World) wholeLog() []wire.Event {
	w.T.Helper()
	stored := All(w.T, 1000, func(p wire.Paging) (wire.List[json.RawMessage], error) {
		return w.Feed.Read(w.Ctx, w.Admin, w.Plan.ID, feed.Position{Since: wire.Set[int64](0)}, p, 0)
	})
	events := make([]wire.Event, len(stored))
	for i, encoded := range stored {
		expect.Equal(w.T, "decoding an event", json.Unmarshal(encoded, &events[i]), nil)
	}
	return events
}
