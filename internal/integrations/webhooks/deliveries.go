package webhooks

import (
	"cmp"
	"context"
	"math"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

type deliveryRow struct {
	wire.Delivery
	Place int64 `db:"place"`
}

const deliveryFields = `place, id, message_id, type, seq, delivered, attempts, status, error, created_at, last_attempt_at`

func (r deliveryRow) delivery() wire.Delivery {
	r.CreatedAt, r.LastAttemptAt = r.CreatedAt.UTC(), db.UTC(r.LastAttemptAt)
	return r.Delivery
}

// Deliveries returns a page of a webhook's messages, sent and waiting, newest first.
func (s *Service) Deliveries(ctx context.Context, by auth.Actor, id string, paging wire.Paging) (list wire.List[wire.Delivery], err error) {
	if _, err := s.Get(ctx, by, id); err != nil {
		return list, err
	}
	before := int64(math.MaxInt64)
	limit, err := pager.Read(paging, &before)
	if err != nil {
		return list, err
	}
	var rows []deliveryRow
	err = s.db.Select(ctx, &rows, `
		SELECT `+deliveryFields+` FROM deliveries WHERE webhook_id = $1 AND place < $2 ORDER BY place DESC LIMIT $3`, id, before, limit+1)
	return pager.PageOf(rows, limit, deliveryRow.delivery, func(r deliveryRow) int64 { return r.Place }), err
}

// Redeliver ends a webhook's backoff, and queues a message again unless it is waiting. It returns the one that waits.
func (s *Service) Redeliver(ctx context.Context, by auth.Actor, id, deliveryID string) (wire.Delivery, error) {
	return change(ctx, s, by, id, func(tx *journal.Tx, _ hook) (none wire.Delivery, err error) {
		var r deliveryRow
		found, err := tx.Find(&r, `
			SELECT `+deliveryFields+` FROM deliveries
			WHERE webhook_id = $1 AND message_id = (SELECT message_id FROM deliveries WHERE webhook_id = $1 AND id = $2)
			ORDER BY place DESC LIMIT 1`, id, input.Storable(deliveryID))
		if !found {
			return none, cmp.Or[error](err, fault.NotFound("delivery"))
		}
		if r.Delivered {
			err = tx.ExecReturning(&r, `
				INSERT INTO deliveries (plan_id, webhook_id, id, message_id, type, seq, body)
				SELECT plan_id, webhook_id, $3, message_id, type, seq, body FROM deliveries WHERE webhook_id = $1 AND place = $2
				RETURNING `+deliveryFields, id, r.Place, ident.New())
		}
		if err != nil {
			return none, err
		}
		return r.delivery(), tx.Exec(`UPDATE webhooks SET next_attempt_at = now() WHERE id = $1`, id)
	})
}
