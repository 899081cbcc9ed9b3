package tasks

import (
	"cmp"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// add makes the tasks of the cards that have none.
func (w *proposing) add() error {
	var batch []wire.BatchTask
	var cards []int
	for i, card := range w.Cards {
		if w.matches[i] >= 0 {
			continue
		}
		fields := w.fields(i)
		if card.Done || !fields.Status.Given {
			column, err := w.columnFor(card)
			if err != nil {
				return err
			}
			fields.Status = wire.Set(column.ID)
		}
		batch, cards = append(batch, wire.BatchTask{Key: card.Key, TaskFields: fields}), append(cards, i)
	}
	if len(batch) == 0 {
		return nil
	}
	if err := checkBatch(batch); err != nil {
		return err
	}
	at := func(n int, err error) error { return w.blame(cards[n], err) }
	added, err := draft(w.tx, batch, at)
	if err != nil {
		return err
	}
	for n := range added {
		if added[n].Doc = w.Doc; w.under.ID != "" {
			board.InheritOrders(&added[n], w.under)
		}
	}
	if added, err = enter(w.tx, added, func(n int) string { return batch[n].Key }, at); err != nil {
		return err
	}
	for n, task := range added {
		w.tasks[cards[n]], w.ids[batch[n].Key] = task, task.ID
	}
	return nil
}

func (w *proposing) columnFor(card proposal.Card) (wire.Column, error) {
	columns := w.tx.Plan.Columns
	if !card.Done {
		queue, _ := columns.For(wire.KindReady)
		return cmp.Or(queue, columns[0]), nil
	}
	done, ok := columns.For(wire.KindDone)
	if !ok {
		return done, fault.Conflict("no_column", "%s is done, and the plan has no done column; add one", say.Quote(card.Title.Value))
	}
	return done, nil
}
