package feed

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/wire"
)

const maxBatchBytes = 1 << 20

// Entry is one event, as it is stored and sent.
type Entry struct {
	Seq    int64          `db:"seq"`
	Type   wire.EventType `db:"type"`
	TaskID string         `db:"task_id"`
	JSON   []byte         `db:"body"`
}

// Size implements db.Sized.
func (e Entry) Size() int { return len(e.JSON) }

// Batch is a run of events that were read together. Followers share it, so it must not be changed.
type Batch struct {
	Entries []Entry
}

// Last returns the seq of the batch's last event.
func (b *Batch) Last() int64 { return b.Entries[len(b.Entries)-1].Seq }

// After returns the batch's events that follow seq.
func (b *Batch) After(seq int64) []Entry {
	return b.Entries[max(0, seq+1-b.Entries[0].Seq):]
}

func (b *Batch) size() (bytes int) {
	for _, entry := range b.Entries {
		bytes += entry.Size()
	}
	return bytes
}

// ReadAfter returns a page of a plan's events, or none if the plan is no longer in that epoch. The query
// stops one event past a full page, since lib/pq would read all the rest only to drop them.
func ReadAfter(ctx context.Context, q db.Querier, planID string, epoch int, seq int64, page db.Page) ([]Entry, bool, error) {
	return db.SelectPage[Entry](ctx, q, page, `
		SELECT seq, type, coalesce(task_id, '') AS task_id, body
		FROM (
			SELECT *, sum(bytes) OVER (ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING) AS before_last
			FROM events
			WHERE plan_id = $1 AND seq > $2 AND seq <= $2 + $3
			  AND EXISTS (SELECT FROM plans WHERE id = $1 AND epoch = $4)
		) e
		WHERE coalesce(before_last, 0) <= $5
		ORDER BY seq`, planID, seq, page.Rows+1, epoch, page.Bytes)
}
