package tasks

import (
	"context"
	"errors"
	"slices"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Reassign has the server give the unfinished tasks of one name to another, in every plan that is not archived.
func (s *Service) Reassign(ctx context.Context, from, to string) error {
	var plans []struct {
		ID      string         `db:"plan_id"`
		TaskIDs pq.StringArray `db:"task_ids"`
	}
	err := s.db.Select(ctx, &plans, `
		SELECT t.plan_id, array_agg(t.id) AS task_ids FROM tasks t JOIN plans p ON p.id = t.plan_id
		WHERE t.assignee = $1 AND t.state <> 'done' AND NOT t.archived AND NOT p.archived
		GROUP BY t.plan_id`, from)
	errs := []error{fault.While("finding the tasks to reassign", err)}
	for _, plan := range plans {
		for ids := range slices.Chunk(plan.TaskIDs, board.MaxBatch) {
			_, err := s.EditMany(ctx, auth.Server, plan.ID, wire.BulkEdit{TaskIDs: ids, Set: wire.TaskFields{Assignee: wire.Set(to)}})
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
