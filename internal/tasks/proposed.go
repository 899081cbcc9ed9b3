package tasks

import (
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// settled reports whether proposals must leave the task alone: it has started, or someone has put it away.
func settled(r store.ProposedRow) bool {
	unstarted := []wire.State{wire.StateBacklog, wire.StateWaiting, wire.StateReady}
	return r.HasRun || r.Archived || !slices.Contains(unstarted, r.State)
}

// unmatched returns the source's tasks that no card stands for.
func (w *proposing) unmatched() (left []store.ProposedRow) {
	matched := make([]bool, len(w.earlier))
	for _, match := range w.matches {
		if match >= 0 {
			matched[match] = true
		}
	}
	for e, earlier := range w.earlier {
		if !matched[e] {
			left = append(left, earlier)
		}
	}
	return left
}

// remember stores what was proposed. A task that was archived for not being proposed is forgotten, so that
// its card, if it comes back, is live again.
func (w *proposing) remember() error {
	if w.Source == "" {
		return nil
	}
	var ids []string
	var memos []store.Memo
	for i, identity := range proposal.Identities(w.Cards) {
		ids, memos = append(ids, w.tasks[i].ID), append(memos, w.memo(i, identity))
	}
	for _, left := range w.unmatched() {
		if !left.Archived && (settled(left) || !w.Archive) {
			ids, memos = append(ids, left.ID), append(memos, left.Memo.V)
		}
	}
	return storeMemos(w.tx, w.Source, ids, memos)
}

// memo is what a card says, but for what was held back. There the base stays, so that the change is tried again, and
// warned of, until it is made.
func (w *proposing) memo(i int, identity proposal.Identity) store.Memo {
	memo, h := store.Memo{Identity: identity, Fields: w.fields(i), Done: w.Cards[i].Done}, w.held[i]
	if len(h.fields) == 0 {
		return memo
	}
	said, _ := board.Edit(board.BlankTask(), memo.Fields) // merge has checked them
	for _, f := range h.fields {
		f.Copy(&said, &h.base)
	}
	all := board.FieldsOf(said)
	memo.Fields = wire.TaskFields{
		Title: all.Title, Description: all.Description, Assignee: all.Assignee, Labels: all.Labels, Capabilities: all.Capabilities,
		Due: all.Due, Priority: all.Priority, Effort: all.Effort, Deps: all.Deps, ParentID: all.ParentID,
		Check: memo.Fields.Check, Paths: memo.Fields.Paths,
	}
	// These stay as they were written, since a line that has none leaves them to the plan.
	earlier := w.earlier[w.matches[i]].Memo.V.Fields
	if slices.Contains(h.fields, proposal.Check) {
		memo.Fields.Check = earlier.Check
	}
	if slices.Contains(h.fields, proposal.Paths) {
		memo.Fields.Paths = earlier.Paths
	}
	memo.Done = memo.Done && !slices.Contains(h.fields, proposal.Column)
	return memo
}

// InheritProposed lets a new source revise the tasks of some others, from which it was made.
func InheritProposed(tx *journal.Tx, source string, from []string) error {
	var ids []string
	var memos []store.Memo
	seen := map[string]bool{}
	for _, other := range from {
		rows, err := store.ProposedBy(tx, tx.Plan.ID, other, store.BriefFields)
		if err != nil {
			return err
		}
		for _, r := range rows {
			if !seen[r.ID] {
				seen[r.ID], r.Memo.V.Name = true, "" // the new source has names of its own
				ids, memos = append(ids, r.ID), append(memos, r.Memo.V)
			}
		}
	}
	return storeMemos(tx, source, ids, memos)
}

func storeMemos(tx *journal.Tx, source string, ids []string, memos []store.Memo) error {
	err := tx.Exec(`DELETE FROM proposed_tasks WHERE source = $1 AND plan_id = $2`, source, tx.Plan.ID)
	if err != nil || len(ids) == 0 {
		return err
	}
	return tx.Exec(`
		INSERT INTO proposed_tasks (plan_id, source, task_id, position, memo)
		SELECT $1, $2, id, n, memo FROM ROWS FROM (unnest($3::text[]), json_array_elements($4::json)) WITH ORDINALITY AS p (id, memo, n)`,
		tx.Plan.ID, source, ids, db.JSON[[]store.Memo]{V: memos})
}
