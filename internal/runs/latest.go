package runs

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// Latest returns up to limit of a task's runs, newest first.
func (s *Service) Latest(ctx context.Context, by auth.Actor, taskID string, limit int) ([]wire.Run, error) {
	if _, err := s.queries.Task(ctx, by, taskID); err != nil {
		return nil, err
	}
	rows, _, err := db.SelectPage[row](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes},
		`SELECT `+runFields+` FROM runs WHERE task_id = $1 AND attempt > 0 ORDER BY attempt DESC LIMIT $2`, taskID, limit)
	return pager.ListOf(rows, false, row.run, func(r row) int { return r.Attempt }).Items, err
}
