package webhooks

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// keptDeliveries is how many of those that were sent stay in a webhook's log.
const keptDeliveries = 200

// The queue is filled only when it is empty, so a dead receiver's backlog stays in the plan's log.
var fillPage = db.Page{Rows: 100, Bytes: 1 << 20}

// message is a delivery, as it is queued and sent.
type message struct {
	Place     int64  `db:"place"`
	MessageID string `db:"message_id"`
	Body      string `db:"body"`
	kind      string
	seq       int64
}

// fill queues the messages for the next page of the log, and moves the cursor past it, in one transaction.
// It reports whether there was anything to do.
func (s *Service) fill(ctx context.Context, h hook, lease string) (more bool, err error) {
	plan, err := journal.ReadPlan(ctx, s.db.Querier, auth.Server, h.PlanID)
	if err != nil || h.Cursor >= plan.Seq && !h.LookDue {
		return false, err
	}
	entries, _, err := feed.ReadAfter(ctx, s.db.Querier, plan.ID, plan.Epoch, h.Cursor, fillPage)
	if err != nil {
		return false, err
	}
	var messages []message
	for _, entry := range entries {
		h.Cursor = entry.Seq
		m, err := s.compose(ctx, h, plan, entry)
		if err != nil {
			return false, err
		}
		if m.Body != "" {
			m.MessageID, m.seq = fmt.Sprintf("msg_%s_%d_%d", h.ID, plan.Epoch, entry.Seq), entry.Seq
			messages = append(messages, m)
		}
	}
	if h.LookDue {
		var notices []message
		if notices, h.Told, err = s.look(ctx, h, plan, time.Now()); err != nil {
			return false, err
		}
		messages = append(messages, notices...)
	}
	return len(entries)+len(messages) > 0, s.db.Write(ctx, func(q db.Querier) error { return enqueue(ctx, q, h, lease, messages) })
}

// compose returns the message for an event, which has no body if the webhook does not want one.
func (s *Service) compose(ctx context.Context, h hook, plan journal.Plan, entry feed.Entry) (m message, err error) {
	if h.Format == wire.FormatEvents && !h.wants(string(entry.Type)) {
		return m, nil
	}
	var event wire.Event
	if err := json.Unmarshal(entry.JSON, &event); err != nil {
		return m, err
	}
	if h.isChat() {
		return s.notice(ctx, h, plan, event)
	}
	body, err := wire.Encode(wire.WebhookMessage{Type: event.Type, Timestamp: event.At, Data: entry.JSON})
	return message{kind: string(event.Type), Body: string(body)}, err
}

func enqueue(ctx context.Context, q db.Querier, h hook, lease string, messages []message) error {
	held, err := q.Find(ctx, new(string), `
		UPDATE webhooks SET cursor = $3, told = $4,
			next_look_at = CASE WHEN $5 THEN now() + make_interval(secs => $6) ELSE next_look_at END
		WHERE id = $1 AND lease = $2
		RETURNING id`, h.ID, lease, h.Cursor, h.Told, h.LookDue, lookInterval.Seconds())
	if !held || len(messages) == 0 {
		return err
	}
	var ids, messageIDs, kinds, bodies []string
	var seqs []int64
	for _, m := range messages {
		ids, messageIDs = append(ids, ident.New()), append(messageIDs, m.MessageID)
		kinds, seqs, bodies = append(kinds, m.kind), append(seqs, m.seq), append(bodies, m.Body)
	}
	return q.Exec(ctx, `
		WITH pruned AS (
			DELETE FROM deliveries WHERE webhook_id = $2 AND delivered
			   AND place <= (SELECT place FROM deliveries WHERE webhook_id = $2 ORDER BY place DESC OFFSET $8 LIMIT 1)
		)
		INSERT INTO deliveries (plan_id, webhook_id, id, message_id, type, seq, body)
		SELECT $1, $2, id, message_id, type, seq, body
		FROM unnest($3::text[], $4::text[], $5::text[], $6::bigint[], $7::text[]) WITH ORDINALITY AS m (id, message_id, type, seq, body, n)
		ORDER BY n`, h.PlanID, h.ID, ids, messageIDs, kinds, seqs, bodies, keptDeliveries)
}
