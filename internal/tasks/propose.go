package tasks

import (
	"cmp"
	"slices"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Proposal is a set of cards for a board, from a document, a merge or an import.
type Proposal struct {
	Cards []proposal.Card
	// Source, if not empty, is the id of what proposes them. A later proposal from it revises the same tasks.
	Source string
	// Doc is the document that the new tasks link to, if any.
	Doc *string
	// Under is the id of the task that the cards break down, if any. It becomes the parent of those that have none.
	Under string
	// Archive archives the source's tasks that are no longer proposed, and have not started.
	Archive bool
	// Purged holds the proposal.Tombstone of each of the source's tasks that was purged.
	Purged []string
	// OrdersAllowed lets an agent's write set the cards' checks and paths, since someone trusted has approved them.
	OrdersAllowed bool
}

// proposing is one Proposal on its way to the board. Its lists are in the order of the cards.
type proposing struct {
	Proposal
	tx      *journal.Tx
	under   wire.Task
	earlier []store.ProposedRow
	// matches holds each card's index in earlier, or -1.
	matches []int
	// ids holds the task of each key, once it has one.
	ids   map[string]string
	tasks []wire.Task
	// found holds each task that is changed, as it was, by id. held holds what may not be changed, by card.
	found   map[string]wire.Task
	held    map[int]held
	applied wire.Applied
}

// Propose brings a board into line with a proposal. It adds what is new, revises what has not started, and
// doubles nothing. Under journal.Rehearse it is the preview. The caller decides who may propose: a card
// that is ticked is done, with no review of its own.
func Propose(tx *journal.Tx, p Proposal) (wire.Applied, error) {
	w := &proposing{Proposal: p, tx: tx, ids: map[string]string{}, found: map[string]wire.Task{}, held: map[int]held{}, applied: NothingApplied()}
	w.Cards = slices.Clone(p.Cards)
	for _, step := range []func() error{w.match, w.resolveNumbers, w.attach, w.add, w.revise, w.finish, w.awaitParts, w.remove, w.remember, w.tell} {
		if err := step(); err != nil {
			return wire.Applied{}, err
		}
	}
	return w.applied, nil
}

// NothingApplied is the answer of a proposal that changes nothing.
func NothingApplied() wire.Applied {
	none := []wire.Task{}
	return wire.Applied{Created: none, Updated: none, Unchanged: none, Removed: none, Changes: map[string]wire.Fields{}, Edits: []wire.CardEdit{}, Warnings: []string{}}
}

func (w *proposing) blame(i int, err error) error { return proposal.Blame(w.Cards[i], i, err) }

// resolveNumbers finds the tasks that cards name as #12.
func (w *proposing) resolveNumbers() error {
	named := map[int]int{} // a number to a card that names it
	var numbers []int64
	for i, card := range w.Cards {
		for _, ref := range append(slices.Clone(card.Deps.Value), card.ParentID.Value) {
			if number, ok := input.ParseRef(ref); ok && ref == board.Ref(number) {
				if _, seen := named[number]; !seen {
					named[number], numbers = i, append(numbers, int64(number))
				}
			}
		}
	}
	if len(numbers) == 0 {
		return nil
	}
	var found []board.Dep
	err := w.tx.Select(&found, `SELECT id, number FROM tasks WHERE plan_id = $1 AND number = ANY ($2)`, w.tx.Plan.ID, pq.Int64Array(numbers))
	for _, task := range found {
		w.ids[board.Ref(task.Number)] = task.ID
	}
	for _, number := range numbers {
		if ref := board.Ref(int(number)); err == nil && w.ids[ref] == "" {
			return w.blame(named[int(number)], board.UnknownTask("deps", ref))
		}
	}
	return err
}

// fields returns a card's fields, with ids in place of the keys that have one by now.
func (w *proposing) fields(i int) wire.TaskFields {
	fields := w.Cards[i].TaskFields
	fields.Deps.Value = slices.Clone(fields.Deps.Value)
	for d, ref := range fields.Deps.Value {
		fields.Deps.Value[d] = cmp.Or(w.ids[ref], ref)
	}
	fields.ParentID.Value = cmp.Or(w.ids[fields.ParentID.Value], fields.ParentID.Value)
	return fields
}
