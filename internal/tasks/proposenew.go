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
		fields := board.WithoutOrders(w.fields(i)) // they come after those that it inherits
		if card.Done || !fields.Status.Given {
			queue, _ := w.tx.Plan.Columns.For(wire.KindReady)
			fields.Status = wire.Set(cmp.Or(queue, w.tx.Plan.Columns[0]).ID)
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
	start, err := patternFor(w.tx, len(batch))
	if err != nil {
		return err
	}
	added, err := draft(w.tx, start, batch, at)
	if err != nil {
		return err
	}
	for n := range added {
		if added[n], err = w.adopt(added[n], w.Cards[cards[n]]); err != nil {
			return at(n, err)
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

// adopt gives a new task what it takes from the proposal as a whole, and makes it done if its card is ticked.
func (w *proposing) adopt(task wire.Task, card proposal.Card) (wire.Task, error) {
	task.Doc = w.Doc
	if w.under.ID != "" {
		board.InheritOrders(&task, w.under)
	}
	task, err := w.giveOrders(task, card)
	if err != nil || !card.Done {
		return task, err
	}
	tick, err := w.tick(card)
	if err != nil {
		return task, err
	}
	return DecideUnworked(w.tx, task, tick)
}

func (w *proposing) tick(card proposal.Card) (board.Tick, error) {
	done, found := w.tx.Plan.Columns.For(wire.KindDone)
	if !found {
		return board.Tick{}, fault.Conflict("no_column", "%s is done, and the plan has no done column; add one", say.Quote(card.Title.Value))
	}
	return board.Tick{To: done}, nil
}
