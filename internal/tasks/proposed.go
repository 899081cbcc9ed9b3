package tasks

import (
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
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
		ids, memos = append(ids, w.tasks[i].ID), append(memos, store.Memo{Identity: identity, Fields: w.fields(i), Done: w.Cards[i].Done})
	}
	for _, left := range w.unmatched() {
		if !left.Archived && (settled(left) || !w.Archive) {
			ids, memos = append(ids, left.ID), append(memos, left.Memo.V)
		}
	}
	err := w.tx.Exec(`DELETE FROM proposed_tasks WHERE source = $1 AND plan_id = $2`, w.Source, w.tx.Plan.ID)
	if err != nil || len(ids) == 0 {
		return err
	}
	return w.tx.Exec(`
		INSERT INTO proposed_tasks (plan_id, source, task_id, position, memo)
		SELECT $1, $2, id, n, memo FROM ROWS FROM (unnest($3::text[]), json_array_elements($4::json)) WITH ORDINALITY AS p (id, memo, n)`,
		w.tx.Plan.ID, w.Source, ids, db.JSON[[]store.Memo]{V: memos})
}
