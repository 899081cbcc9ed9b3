package queries

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Latest returns up to limit of a plan's unarchived tasks, without descriptions or metadata: the unfinished
// ones first, and among those the newest.
func (s *Service) Latest(ctx context.Context, by auth.Actor, planID string, limit int) ([]wire.Task, error) {
	if err := by.Can(wire.RoleViewer, planID); err != nil {
		return nil, err
	}
	return store.Select(s.db.With(ctx), store.BriefFields, `
		t.plan_id = $1 AND NOT t.archived
		ORDER BY t.state = 'done', t.number DESC LIMIT $2`, planID, limit)
}
