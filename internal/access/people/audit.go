package people

import (
	"context"
	"math"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// Audit returns a page of the audit log, newest first.
func (s *Service) Audit(ctx context.Context, by auth.Actor, paging wire.Paging) (list wire.List[wire.AuditEntry], err error) {
	if err := by.CanEverywhere(wire.RoleAdmin); err != nil {
		return list, err
	}
	before := int64(math.MaxInt64)
	limit, err := pager.Read(paging, &before)
	if err != nil {
		return list, err
	}
	var rows []wire.AuditEntry
	err = s.db.Select(ctx, &rows, `
		SELECT seq, at, action, actor, actor_id, address, subject, plan_id, detail,
		       coalesce((SELECT name FROM plans WHERE id = plan_id), '') AS plan_name,
		       coalesce((SELECT email FROM people WHERE id = actor_id), '') AS actor_email
		FROM audit WHERE seq < $1 ORDER BY seq DESC LIMIT $2`, before, limit+1)
	return pager.PageOf(rows, limit,
		func(e wire.AuditEntry) wire.AuditEntry {
			e.At = e.At.UTC()
			return e
		},
		func(e wire.AuditEntry) int64 { return e.Seq }), err
}
