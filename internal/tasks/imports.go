package tasks

import (
	"slices"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// These are for imports, which work on a whole plan. The caller has checked its tasks.

// Import stores and counts new tasks, whose parents come before them. It emits no events, and ImportDeps must follow.
func Import(tx *journal.Tx, made []planfile.Task) error {
	rows := make([]store.WholeRow, len(made))
	for i, task := range made {
		rows[i] = store.WholeRow{WrittenRow: store.WrittenRowOf(task.Task), DoneAt: task.DoneAt}
		count(tx, task.Task, 1)
		tx.Plan.LastNumber = max(tx.Plan.LastNumber, task.Number)
	}
	return fault.While("importing tasks", tx.Copy("tasks", rows))
}

// Edge is one dependency.
type Edge struct {
	PlanID string `db:"plan_id"`
	TaskID string `db:"task_id"`
	DepID  string `db:"dep_id"`
}

// ImportDeps stores the dependencies of tasks that Import has stored.
func ImportDeps(tx *journal.Tx, edges []Edge) error {
	return fault.While("importing dependencies", tx.Copy("task_deps", edges))
}

// ImportComments stores comments, each under the seq of its event.
func ImportComments(tx *journal.Tx, comments []wire.Comment, seqs []int64) error {
	type planRow struct {
		store.CommentRow
		PlanID string `db:"plan_id"`
	}
	rows := make([]planRow, len(comments))
	for i, c := range comments {
		if c.Delivery == wire.DeliveryPending { // its run, or its question, does not come along
			c.Delivery = wire.DeliveryMissed
		}
		rows[i] = planRow{store.CommentRow{
			Seq: seqs[i], ID: c.ID, TaskID: c.TaskID, Body: c.Body, Author: c.Author, AuthorID: c.AuthorID, AuthorKind: c.AuthorKind, CreatedAt: c.CreatedAt,
			EditedAt: store.EditedAt(c), Interrupt: c.Interrupt, Asks: c.Asks, Delivery: c.Delivery,
			RequestsChanges: c.RequestsChanges, Answers: c.Answers,
		}, tx.Plan.ID}
	}
	return fault.While("importing comments", tx.Copy("comments", rows))
}

// Rewritten is what Rewrite did.
type Rewritten struct {
	Changed int
	// Awaited is for RefreshDependents, once every task has been written.
	Awaited []string
}

// Rewrite lets edit change anything in some tasks but their runs. It does not look for cycles. An edit that moves a task
// must ask Decide.
func Rewrite(tx *journal.Tx, ids []string, edit func(*wire.Task) error) (Rewritten, error) {
	return rewriteAs(tx, ids, "", edit)
}

// Revert is Rewrite for an undo. Its events say so, and a task that is done again keeps the time at which it was finished.
func Revert(tx *journal.Tx, ids []string, edit func(*wire.Task) error) (Rewritten, error) {
	var doneAt string
	if _, err := tx.Find(&doneAt, `SELECT coalesce(json_object_agg(id, done_at), '{}')::text FROM tasks WHERE id = ANY ($1)`, ids); err != nil {
		return Rewritten{}, fault.While("reading when the tasks were done", err)
	}
	rewritten, err := rewriteAs(tx, ids, wire.ActionUndo, edit)
	if err != nil {
		return rewritten, err
	}
	err = tx.Exec(`UPDATE tasks SET done_at = ($2::jsonb ->> id)::timestamptz WHERE id = ANY ($1) AND done_at = $3`, ids, doneAt, tx.Now)
	return rewritten, fault.While("storing when the tasks were done", err)
}

// Backdate stores, by id, when some tasks were really finished that this write has made done.
func Backdate(tx *journal.Tx, doneAt map[string]time.Time) error {
	if len(doneAt) == 0 {
		return nil
	}
	err := tx.Exec(`UPDATE tasks SET done_at = given.value::timestamptz FROM json_each_text($1::json) given WHERE id = given.key`,
		db.JSON[map[string]time.Time]{V: doneAt})
	return fault.While("storing when the tasks were done", err)
}

func rewriteAs(tx *journal.Tx, ids []string, did wire.Action, edit func(*wire.Task) error) (Rewritten, error) {
	before, err := store.Select(tx, store.AllFields, `t.id = ANY ($1) ORDER BY array_position($1, t.id)`, ids)
	if err != nil {
		return Rewritten{}, err
	}
	after := slices.Clone(before)
	for i := range after {
		if err := edit(&after[i]); err != nil {
			return Rewritten{}, err
		}
	}
	deps, err := LookUp(tx, depIDs(after...))
	if err != nil {
		return Rewritten{}, err
	}
	all := batch{tx: tx}
	for i := range after {
		if set, _ := board.Diff(before[i], after[i]); len(set) == 0 {
			continue
		}
		c := &change{tx: tx, before: before[i], task: after[i], did: did}
		Rules(tx).Await(&c.task, deps)
		if err := c.followDeps(); err != nil {
			return Rewritten{}, err
		}
		if err := c.saveContent(all.add(c)); err != nil {
			return Rewritten{}, err
		}
	}
	return Rewritten{Changed: len(all.changed), Awaited: all.awaited}, nil
}
