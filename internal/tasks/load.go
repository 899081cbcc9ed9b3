package tasks

import (
	"context"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/wire"
)

// These are for imports and exports, which work on a whole plan. The caller of a write has checked its tasks.

type wholeRow struct {
	row
	DoneAt *time.Time `db:"done_at"`
}

func (r wholeRow) whole() planfile.Task {
	return planfile.Task{Task: r.task(), DoneAt: db.UTC(r.DoneAt)}
}

// Each calls visit for every task of a plan, by number. It needs a transaction.
func Each(ctx context.Context, q db.Querier, planID string, visit func(planfile.Task) error) error {
	return db.Each(ctx, q, 200, func(r wholeRow) error { return visit(r.whole()) },
		`SELECT `+allFields+`, t.done_at FROM tasks t WHERE t.plan_id = $1 AND t.number > 0 ORDER BY t.number`, planID)
}

// EachOf is Each for some tasks, in the order given.
func EachOf(ctx context.Context, q db.Querier, ids []string, visit func(wire.Task) error) error {
	return db.Each(ctx, q, 200, func(r row) error { return visit(r.task()) }, `
		SELECT `+allFields+` FROM unnest($1::text[]) WITH ORDINALITY AS asked (id, n), LATERAL (SELECT * FROM tasks WHERE id = asked.id OFFSET 0) t
		ORDER BY asked.n`, ids)
}

// Load stores and counts new tasks, whose parents come before them. It emits no events, and LoadDeps must follow.
func Load(tx *journal.Tx, made []planfile.Task) error {
	rows := make([]wholeRow, len(made))
	for i, task := range made {
		rows[i] = wholeRow{rowOf(task.Task), task.DoneAt}
		count(tx, task.Task, 1)
		tx.Plan.LastNumber = max(tx.Plan.LastNumber, task.Number)
	}
	return tx.Copy("tasks", rows)
}

// Edge is one dependency.
type Edge struct {
	PlanID string `db:"plan_id"`
	TaskID string `db:"task_id"`
	DepID  string `db:"dep_id"`
}

// LoadDeps stores the dependencies of tasks that Load has stored.
func LoadDeps(tx *journal.Tx, edges []Edge) error { return tx.Copy("task_deps", edges) }

// LoadComments stores comments, each under the seq of its event.
func LoadComments(tx *journal.Tx, comments []wire.Comment, seqs []int64) error {
	type planRow struct {
		commentRow
		PlanID string `db:"plan_id"`
	}
	rows := make([]planRow, len(comments))
	for i, c := range comments {
		rows[i] = planRow{commentRow{
			Seq: seqs[i], ID: c.ID, TaskID: c.TaskID, Body: c.Body, Author: c.Author, AuthorID: c.AuthorID, AuthorKind: c.AuthorKind, CreatedAt: c.CreatedAt,
		}, tx.Plan.ID}
	}
	return tx.Copy("comments", rows)
}

// EachComment calls visit for every comment of a plan, task by task. It needs a transaction.
func EachComment(ctx context.Context, q db.Querier, planID string, visit func(wire.Comment) error) error {
	return db.Each(ctx, q, 200, func(r commentRow) error { return visit(r.comment()) }, `
		SELECT c.* FROM tasks t, LATERAL (SELECT `+commentFields+` FROM comments WHERE task_id = t.id ORDER BY seq OFFSET 0) c
		WHERE t.plan_id = $1 AND t.number > 0 ORDER BY t.number, c.seq`, planID)
}

// Ends hands out ranks at the ends of a plan's columns.
type Ends map[string]*gap

// Next returns a rank below all others of a column.
func (e Ends) Next(tx *journal.Tx, columnID string) (string, error) {
	if e[columnID] == nil {
		end, err := endOf(tx, columnID)
		if e[columnID] = &end; err != nil {
			return "", err
		}
	}
	return e[columnID].append(), nil
}

// Rewrite lets edit change anything in some tasks but their runs, and returns how many it changed. It does not
// look for cycles. Call Refresh with the ids that it returns, once every task has been written.
func Rewrite(tx *journal.Tx, ids []string, edit func(*wire.Task) error) (changed int, matter []string, err error) {
	var rows []row
	if err := tx.Select(&rows, `SELECT `+allFields+` FROM tasks t WHERE t.id = ANY ($1) ORDER BY array_position($1, t.id)`, ids); err != nil {
		return 0, nil, err
	}
	before := tasksOf(rows)
	after := slices.Clone(before)
	for i := range after {
		if err := edit(&after[i]); err != nil {
			return 0, nil, err
		}
	}
	deps, err := lookUp(tx, depIDs(after...))
	if err != nil {
		return 0, nil, err
	}
	var written []wire.Task
	for i := range after {
		task := &after[i]
		if set, _ := board.Diff(before[i], *task); len(set) == 0 {
			continue
		}
		board.Await(task, tx.Plan.Columns, deps)
		set := record(tx, eventFor(before[i], *task), before[i], task)
		if slices.ContainsFunc(contentFields, func(name string) bool { return set[name] != nil }) {
			err = storeContent(tx, *task)
		}
		if err == nil && set["deps"] != nil {
			err = replaceEdges(tx, before[i].Deps, *task)
		}
		if err != nil {
			return 0, nil, err
		}
		if written = append(written, *task); board.MattersToDependents(before[i], *task) {
			matter = append(matter, task.ID)
		}
	}
	return len(written), matter, storeStandings(tx, written...)
}

// Refresh works out again what waits for the given tasks.
func Refresh(tx *journal.Tx, ids []string) error { return refreshDependents(tx, ids...) }

// Detach ends a task's run, and removes every link to it from other tasks, so that its row can be deleted.
func Detach(tx *journal.Tx, task wire.Task) error {
	if err := interrupt(tx, &task, "purged the task"); err != nil {
		return err
	}
	var linked []string
	err := tx.Select(&linked, `SELECT task_id FROM task_deps WHERE dep_id = $1 UNION SELECT id FROM tasks WHERE parent_id = $1`, task.ID)
	for ids := range slices.Chunk(linked, board.MaxBatch) {
		if err != nil {
			break
		}
		_, _, err = Rewrite(tx, ids, func(other *wire.Task) error {
			if other.ParentID != nil && *other.ParentID == task.ID {
				other.ParentID = nil
			}
			other.Deps = slices.DeleteFunc(slices.Clone(other.Deps), func(id string) bool { return id == task.ID })
			return nil
		})
	}
	count(tx, task, -1)
	dropIfEmptied(tx, task.ColumnID)
	return err
}
