package tasks

import (
	"context"
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/wire"
)

// memo is what a source last proposed for a task, with ids in place of keys.
type memo struct {
	proposal.Identity
	Fields wire.TaskFields `json:"fields"`
	Done   bool            `json:"done"`
}

// made is a task that a source has made.
type made struct {
	row
	Memo   db.JSON[memo] `db:"memo"`
	HasRun bool          `db:"has_run"`
}

// settled reports whether proposals must leave the task alone: it has started, or someone has put it away.
func (m made) settled() bool {
	return m.HasRun || m.Archived || !slices.Contains([]wire.State{wire.StateBacklog, wire.StateWaiting, wire.StateReady}, m.State)
}

func madeBy(selectRows func(dest any, query string, args ...any) error, planID, source, fields string) (all []made, err error) {
	if source != "" {
		err = selectRows(&all, `
			SELECT `+fields+`, p.memo, EXISTS (SELECT FROM runs WHERE task_id = t.id OFFSET 0) AS has_run
			FROM proposed_tasks p, LATERAL (SELECT * FROM tasks WHERE id = p.task_id OFFSET 0) t
			WHERE p.source = $1 AND p.plan_id = $2
			ORDER BY p.position`, source, planID)
	}
	return all, err
}

func matchMade(earlier []made, cards []proposal.Card) []int {
	identities := make([]proposal.Identity, len(earlier))
	for i, m := range earlier {
		identities[i] = m.Memo.V.Identity
	}
	return proposal.Match(identities, proposal.Identities(cards))
}

// unmatched returns the source's tasks that no card stands for.
func (w *proposing) unmatched() (left []made) {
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
	var memos []memo
	for i, identity := range proposal.Identities(w.Cards) {
		ids, memos = append(ids, w.tasks[i].ID), append(memos, memo{identity, w.fields(i), w.Cards[i].Done})
	}
	for _, left := range w.unmatched() {
		if !left.Archived && (left.settled() || !w.Archive) {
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
		w.tx.Plan.ID, w.Source, ids, db.JSON[[]memo]{V: memos})
}

// Proposed returns the task that each card would revise, or the zero task, without descriptions or metadata.
// The caller has checked that its actor sees the plan.
func (s *Service) Proposed(ctx context.Context, planID, source string, cards []proposal.Card) ([]wire.Task, error) {
	earlier, err := madeBy(func(dest any, query string, args ...any) error { return s.db.Select(ctx, dest, query, args...) }, planID, source, briefFields)
	tasks := make([]wire.Task, len(cards))
	for i, match := range matchMade(earlier, cards) {
		if match >= 0 {
			tasks[i] = earlier[match].task()
		}
	}
	return tasks, err
}
