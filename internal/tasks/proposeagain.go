package tasks

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// revise writes what has changed in the cards that have a task. Loops are looked for once all is written,
// since two cards may swap places.
func (w *proposing) revise() error {
	var cards []int
	var revised []wire.Task
	for i, match := range w.matches {
		if match < 0 {
			continue
		}
		after, err := w.merge(i)
		if err != nil {
			return w.blame(i, err)
		}
		if len(proposal.Differences(w.tasks[i], after, proposal.Orders...)) > 0 {
			cards, revised = append(cards, i), append(revised, after)
		}
	}
	deps, err := LookUp(w.tx, depIDs(revised...))
	if err != nil {
		return err
	}
	for n, after := range revised {
		if err := checkDepsExist(after, deps); err != nil {
			return w.blame(cards[n], err)
		}
		if slices.Contains(after.Deps, after.ID) {
			return w.blame(cards[n], board.DependencyCycle([]string{after.ID, after.ID}, func(string) string { return board.Ref(after.Number) }))
		}
		Rules(w.tx).Await(&after, deps)
		if w.tasks[cards[n]], err = w.save(w.tasks[cards[n]], after); err != nil {
			return err
		}
	}
	return CheckNoLoops(w.tx, revised)
}

// merge returns a card's task with what has changed in the card. It holds back what clashes, and all of it if the task
// is settled.
func (w *proposing) merge(i int) (wire.Task, error) {
	earlier, task := w.earlier[w.matches[i]], w.tasks[i]
	base, err := board.Edit(w.unwritten(), earlier.Memo.V.Fields)
	if err != nil {
		return task, err
	}
	wanted, err := board.Edit(w.unwritten(), w.fields(i))
	if err != nil {
		return task, err
	}
	merged, clashes := proposal.Merge(base, task, wanted, proposal.Orders...)
	if !settled(earlier) {
		w.held[i] = held{fields: clashes, base: base, wanted: wanted, why: wire.KeptClash}
		return merged, w.checkOrders(task, merged)
	}
	if done, found := w.tx.Plan.Columns.For(wire.KindDone); found && w.ticked(i) && task.State != wire.StateDone {
		merged.ColumnID = done.ID
	}
	for _, f := range clashes {
		f.Copy(&merged, &wanted)
	}
	w.held[i] = held{fields: proposal.Differences(task, merged, proposal.Orders...), base: base, wanted: merged, why: wire.KeptStarted}
	return task, nil
}

// ticked reports whether a card that has a task was ticked since it was last applied.
func (w *proposing) ticked(i int) bool {
	return w.Cards[i].Done && !w.earlier[w.matches[i]].Memo.V.Done
}

func (w *proposing) save(before, after wire.Task) (wire.Task, error) {
	w.note(before, after)
	c := &change{tx: w.tx, before: before, task: after}
	if err := c.followDeps(); err != nil {
		return after, err
	}
	return c.save()
}

// finish moves to done the tasks whose cards have been ticked since the last proposal.
func (w *proposing) finish() error {
	var ticked []wire.Task
	var last proposal.Card
	for i, match := range w.matches {
		if match >= 0 && w.ticked(i) && !settled(w.earlier[match]) {
			ticked, last = append(ticked, w.tasks[i]), w.Cards[i]
		}
	}
	if len(ticked) == 0 {
		return nil
	}
	tick, err := w.tick(last)
	if err != nil {
		return err
	}
	finished, err := applyToAll(w.tx, ticked, Ends{}, tick)
	if err != nil {
		return err
	}
	for n, after := range finished.changed {
		after.Version, after.UpdatedAt = ticked[n].Version, ticked[n].UpdatedAt // which the proposal did not ask for
		w.note(ticked[n], after)
	}
	return RefreshDependents(w.tx, finished.awaited...)
}

// remove lists the tasks that are no longer proposed, and archives them if that was asked for.
func (w *proposing) remove() (err error) {
	var ids []string
	for _, earlier := range w.unmatched() {
		if !settled(earlier) {
			ids = append(ids, earlier.ID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	const byNumber = `t.id = ANY ($1) ORDER BY t.number`
	if w.applied.Removed, err = store.Select(w.tx, store.AllFields, byNumber, ids); err != nil || !w.Archive {
		return err
	}
	archived, err := applyToAll(w.tx, w.applied.Removed, Ends{}, board.Archive{})
	if err != nil {
		return err
	}
	if err := RefreshDependents(w.tx, archived.awaited...); err != nil {
		return err
	}
	w.applied.Removed, err = store.Select(w.tx, store.AllFields, byNumber, ids)
	return err
}

// CheckNoLoops checks the stored dependencies and parents of tasks that have just been written.
func CheckNoLoops(tx *journal.Tx, written []wire.Task) error {
	if len(written) == 0 {
		return nil
	}
	ids := make([]string, len(written))
	for i, task := range written {
		ids[i] = task.ID
	}
	deps, err := dependentsOf(tx, ids...)
	if err != nil {
		return err
	}
	parents, err := lineage(tx, ids...)
	if err != nil {
		return err
	}
	loop, refuse := deps.Cycle(ids...), board.DependencyCycle
	if loop == nil {
		loop, refuse = parents.Cycle(ids...), board.ParentCycle
	}
	if loop != nil {
		name, err := namer(tx, loop)
		if err != nil {
			return err
		}
		return refuse(loop, name)
	}
	for _, task := range written {
		if task.ParentID != nil {
			if err := checkLine(parents, task, 0); err != nil {
				return err
			}
		}
	}
	return nil
}
