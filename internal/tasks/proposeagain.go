package tasks

import (
	"fmt"
	"maps"
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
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
		earlier, before := w.earlier[match], w.tasks[i]
		after, err := proposal.Revise(before, earlier.Memo.V.Fields, w.fields(i))
		if err == nil && !w.tx.By.Trusted() {
			err = board.CheckOrdersKept(before, after)
		}
		if err != nil {
			return w.blame(i, err)
		}
		switch changed, _ := board.Diff(before, after); {
		case len(changed) == 0:
		case settled(earlier):
			w.warn(i, fmt.Sprintf("#%d %s has started or is archived, so it stays as it is", before.Number, say.Quote(before.Title)))
		default:
			cards, revised = append(cards, i), append(revised, after)
		}
	}
	deps, err := lookUp(w.tx, depIDs(revised...))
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
		board.Await(&after, w.tx.Plan.Columns, deps)
		if w.tasks[cards[n]], err = w.save(w.tasks[cards[n]], after); err != nil {
			return err
		}
	}
	return checkNoLoops(w.tx, revised)
}

func (w *proposing) warn(i int, warning string) {
	if line := w.Cards[i].Line; line > 0 {
		warning = fmt.Sprintf("line %d: %s", line, warning)
	}
	w.applied.Warnings = append(w.applied.Warnings, warning)
}

func (w *proposing) save(before, after wire.Task) (wire.Task, error) {
	w.note(before, after)
	return (&change{tx: w.tx, before: before, task: after}).save()
}

// note records what the proposal changes in a task.
func (w *proposing) note(before, after wire.Task) {
	if _, was := board.Diff(before, after); len(was) > 0 {
		maps.Copy(was, w.applied.Changes[before.ID])
		w.applied.Changes[before.ID] = was
	}
}

// finish moves to done the tasks whose cards have been ticked since the last proposal.
func (w *proposing) finish() error {
	var ticked []wire.Task
	var last proposal.Card
	for i, match := range w.matches {
		if match >= 0 && w.Cards[i].Done && !w.earlier[match].Memo.V.Done && !settled(w.earlier[match]) {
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

// checkNoLoops checks the stored dependencies and parents of tasks that have just been written.
func checkNoLoops(tx *journal.Tx, written []wire.Task) error {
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
