package tasks

import (
	"fmt"
	"maps"
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/journal"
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
		case earlier.settled():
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
	return save(w.tx, before, after)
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
		if match >= 0 && w.Cards[i].Done && !w.earlier[match].Memo.V.Done && !w.earlier[match].settled() {
			ticked, last = append(ticked, w.tasks[i]), w.Cards[i]
		}
	}
	if len(ticked) == 0 {
		return nil
	}
	column, err := w.columnFor(last)
	if err != nil {
		return err
	}
	end, err := endOf(w.tx, column.ID)
	if err != nil {
		return err
	}
	finished, err := restand(w.tx, wire.TaskMoved, ticked, func(n int, task *wire.Task) {
		board.Place(task, w.tx.Plan.Columns, column, w.tx.By.Name)
		task.Rank = end.append()
		w.note(ticked[n], *task)
	})
	if err != nil {
		return err
	}
	return refreshDependents(w.tx, finished...)
}

// remove lists the tasks that are no longer proposed, and archives them if that was asked for.
func (w *proposing) remove() error {
	var ids []string
	for _, earlier := range w.unmatched() {
		if !earlier.settled() {
			ids = append(ids, earlier.ID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	var rows []row
	if err := w.tx.Select(&rows, `SELECT `+allFields+` FROM tasks t WHERE t.id = ANY ($1) ORDER BY t.number`, ids); err != nil {
		return err
	}
	if w.applied.Removed = tasksOf(rows); !w.Archive {
		return nil
	}
	archived, err := restand(w.tx, wire.TaskArchived, w.applied.Removed, func(_ int, task *wire.Task) { task.Archived = true })
	if err == nil {
		err = refreshDependents(w.tx, archived...)
	}
	if rows = nil; err == nil {
		err = w.tx.Select(&rows, `SELECT `+allFields+` FROM tasks t WHERE t.id = ANY ($1) ORDER BY t.number`, ids)
	}
	w.applied.Removed = tasksOf(rows)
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
