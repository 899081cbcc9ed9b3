package tasks

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// held is what a proposal would change in a task, and may not.
type held struct {
	fields []*proposal.Field
	// base is what was last applied of those fields, and wanted what is now proposed.
	base, wanted wire.Task
	why          wire.Kept
}

func (w *proposing) warn(i int, warning string) {
	if line := w.Cards[i].Line; line > 0 {
		warning = fmt.Sprintf("line %d: %s", line, warning)
	}
	w.applied.Warnings = append(w.applied.Warnings, warning)
}

// note records what the proposal changes in a task.
func (w *proposing) note(before, after wire.Task) {
	_, was := board.Diff(before, after)
	if len(was) == 0 {
		return
	}
	if _, noted := w.found[before.ID]; !noted {
		w.found[before.ID] = before
	}
	maps.Copy(was, w.applied.Changes[before.ID])
	w.applied.Changes[before.ID] = was
}

// tell sorts the tasks into the answer, as they now stand.
func (w *proposing) tell() error {
	ids := []string{w.under.ID}
	for _, task := range w.tasks {
		ids = append(ids, task.ID)
	}
	tasks, err := store.Select(w.tx, store.AllFields, `t.id = ANY ($1)`, ids)
	if err != nil {
		return err
	}
	now := make(map[string]wire.Task, len(tasks))
	for _, task := range tasks {
		now[task.ID] = task
	}
	if w.applied.Changes[w.under.ID] != nil {
		w.applied.Updated = append(w.applied.Updated, now[w.under.ID])
	}
	for i, task := range w.tasks {
		list := &w.applied.Unchanged
		if w.matches[i] < 0 {
			list = &w.applied.Created
		} else if w.applied.Changes[task.ID] != nil {
			list = &w.applied.Updated
		}
		*list = append(*list, now[task.ID])
	}
	return w.tellEdits(now)
}

// tellEdits lists the old and new values, and warns of those that were held back.
func (w *proposing) tellEdits(now map[string]wire.Task) error {
	var linked []string
	link := func(task wire.Task) {
		linked = append(append(linked, task.Deps...), proposal.Parent.Text(&task))
	}
	for id, before := range w.found {
		link(before)
		link(now[id])
	}
	for i, h := range w.held {
		link(w.tasks[i])
		link(h.wanted)
	}
	cards, err := LookUp(w.tx, linked)
	describer := proposal.Describer{Columns: w.tx.Plan.Columns, Cards: cards}
	list := func(task wire.Task, kept []wire.FieldEdit) {
		var made []wire.FieldEdit
		if before, changed := w.found[task.ID]; changed {
			made = describer.Edits(proposal.Differences(before, task, proposal.Orders...), before, task, "")
		}
		if fields := slices.Concat(kept, made); len(fields) > 0 {
			w.applied.Edits = append(w.applied.Edits, wire.CardEdit{TaskID: task.ID, Number: task.Number, Title: task.Title, Fields: fields})
		}
	}
	list(now[w.under.ID], nil)
	for i := range w.tasks {
		task, h := now[w.tasks[i].ID], w.held[i]
		kept := describer.Edits(h.fields, task, h.wanted, h.why)
		w.warnOfHeld(i, task, kept)
		list(task, kept)
	}
	return err
}

func (w *proposing) warnOfHeld(i int, task wire.Task, kept []wire.FieldEdit) {
	var waiting []string
	for _, edit := range kept {
		switch {
		case edit.Kept == wire.KeptClash:
			w.warn(i, proposal.Clash(task.Number, edit, "the document"))
		case edit.Field == "status":
			waiting = append(waiting, "tick")
		default:
			waiting = append(waiting, say.Field(edit.Field))
		}
	}
	if len(waiting) > 0 {
		w.warn(i, fmt.Sprintf("#%d %s has started or is archived, so it does not get its line's %s; make that change on the board, or take it back here",
			task.Number, say.Quote(task.Title), strings.Join(waiting, ", ")))
	}
}
