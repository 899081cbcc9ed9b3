package runs

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// Latest returns up to limit of a task's runs, newest first.
func (s *Service) Latest(ctx context.Context, by auth.Actor, taskID string, limit int) ([]wire.Run, error) {
	if _, err := s.queries.Brief(ctx, by, taskID); err != nil {
		return nil, err
	}
	rows, _, err := db.SelectPage[row](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes},
		`SELECT `+runFields+` FROM runs WHERE task_id = $1 AND ordinal > 0 ORDER BY ordinal DESC LIMIT $2`, taskID, limit)
	return pager.ListOf(rows, false, row.run, func(r row) int { return r.Ordinal }).Items, err
}

// Reviewed returns the attempt that has a task's ReviewedCommit, or nil. The caller has read the task as its actor.
func (s *Service) Reviewed(ctx context.Context, task wire.Task) (*wire.Run, error) {
	return reviewedRun(s.db.With(ctx), task)
}

// AttemptOf returns the run of work that another run is about, or the zero run. The caller has read that run as its actor.
func (s *Service) AttemptOf(ctx context.Context, other wire.Run) (wire.Run, error) {
	var r row
	found, err := s.db.Find(ctx, &r, `SELECT `+runFields+` FROM runs WHERE task_id = $1 AND kind = 'work' AND attempt = $2`, other.TaskID, other.Attempt)
	if !found {
		return wire.Run{}, fault.While("reading the attempt", err)
	}
	return r.run(), nil
}

func reviewedRun(q db.Reader, task wire.Task) (*wire.Run, error) {
	if task.ReviewedCommit() == "" {
		return nil, nil
	}
	var rows []row
	err := q.Select(&rows, `
		SELECT `+runFields+` FROM runs WHERE task_id = $1 AND kind IN ('work', 'update')
		  AND attempt IN (SELECT attempt FROM runs WHERE task_id = $1 AND commit_id = $2) AND (kind = 'work' OR commit_id = $2)
		ORDER BY ordinal DESC LIMIT $3`,
		task.ID, task.ReviewedCommit(), pager.MaxItems)
	runs := make([]wire.Run, len(rows))
	for i, r := range rows {
		runs[i] = r.run()
	}
	return board.ReviewedRun(task, runs), fault.While("reading the run that has the task's work", err)
}
