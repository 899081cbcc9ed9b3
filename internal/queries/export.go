package queries

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// EachTask calls visit for every task of a plan, by number. It needs a transaction.
func EachTask(ctx context.Context, q db.Querier, planID string, visit func(planfile.Task) error) error {
	return db.Each(ctx, q, 200, func(r store.WholeRow) error {
		return visit(planfile.Task{Task: r.Task(), DoneAt: db.UTC(r.DoneAt)})
	}, `SELECT `+store.AllFields+`, t.done_at FROM tasks t WHERE t.plan_id = $1 ORDER BY t.number`, planID)
}

// EachTaskOf is EachTask for some tasks, in the order given.
func EachTaskOf(ctx context.Context, q db.Querier, ids []string, visit func(wire.Task) error) error {
	return db.Each(ctx, q, 200, func(r store.TaskRow) error { return visit(r.Task()) }, `
		SELECT `+store.AllFields+` FROM unnest($1::text[]) WITH ORDINALITY AS asked (id, n) JOIN tasks t ON t.id = asked.id
		ORDER BY asked.n`, ids)
}

// EachComment calls visit for every comment of a plan, task by task. It needs a transaction.
func EachComment(ctx context.Context, q db.Querier, planID string, visit func(wire.Comment) error) error {
	return db.Each(ctx, q, 200, func(r store.CommentRow) error { return visit(r.Comment()) }, `
		SELECT c.* FROM tasks t, LATERAL (SELECT `+store.CommentFields+` FROM comments WHERE task_id = t.id ORDER BY seq) c
		WHERE t.plan_id = $1 ORDER BY t.number, c.seq`, planID)
}
