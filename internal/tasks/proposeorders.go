package tasks

import (
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// unwritten returns the task of a card that says nothing. It has the check and paths that any new card would get, so a
// line can replace those with no clash, and brings them back by dropping its own.
func (w *proposing) unwritten() wire.Task {
	task, usual := board.BlankTask(), w.tx.Plan.Policy.BlankTask()
	if w.under.ID != "" {
		usual = w.under
	}
	task.Check, task.Paths = usual.Check, usual.Paths
	return task
}

// giveOrders gives a new task the check and paths of its card.
func (w *proposing) giveOrders(task wire.Task, card proposal.Card) (wire.Task, error) {
	ordered, err := board.Edit(task, wire.TaskFields{Check: card.Check, Paths: card.Paths})
	if err != nil {
		return task, err
	}
	return ordered, w.checkOrders(task, ordered)
}

// checkOrders refuses a change to a task's orders, unless the writer could make it on the board, or someone who could
// has approved it.
func (w *proposing) checkOrders(before, after wire.Task) error {
	if w.tx.By.Trusted() || w.OrdersAllowed {
		return nil
	}
	if err := board.CheckOrdersKept(before, after); err != nil {
		const why = "the text changes the %s of the card %s, which only people and admin tokens may do; have one of them approve it, or take that out"
		return fault.Forbidden("forbidden", why, fault.From(err).Field, say.Quote(after.Title))
	}
	return nil
}
