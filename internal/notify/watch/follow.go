package watch

import (
	"context"
	"errors"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/feed"
)

const (
	// stride is how many events one transaction passes over at most.
	stride = 5000
	// turnTime bounds a reader's wait for a long backlog, and how long one plan keeps the job from the next.
	turnTime = 2 * time.Second
	// retryPause is a reader's wait for a cursor that someone else is moving.
	retryPause = 5 * time.Millisecond
)

var newsPage = db.Page{Rows: 1000, Bytes: 2 << 20}

// head is the end of a plan's log.
type head struct {
	PlanID string `db:"id"`
	Seq    int64  `db:"seq"`
}

const selectBehind = `SELECT p.id, p.seq FROM plans p LEFT JOIN watch_cursors c ON c.plan_id = p.id WHERE coalesce(c.seq, 0) < p.seq`

// Follow takes in what has happened in every plan. It leaves a plan that another server is at.
func (s *Service) Follow(ctx context.Context) error {
	var behind []head
	err := s.db.Select(ctx, &behind, selectBehind)
	for _, to := range behind {
		_, failed := s.advance(ctx, to, time.Now().Add(turnTime))
		err = errors.Join(err, failed)
	}
	return err
}

// CatchUp is for a reader, who must see the effect of their own last write. If it cannot be done, as on a full disk, they
// read things as they were, and Follow reports why.
func (s *Service) CatchUp(ctx context.Context, planIDs ...string) {
	var behind []head
	if s.db.Select(ctx, &behind, selectBehind+` AND p.id = ANY ($1)`, planIDs) != nil {
		return
	}
	deadline := time.Now().Add(turnTime)
	for _, to := range behind {
		for time.Now().Before(deadline) {
			if arrived, err := s.advance(ctx, to, deadline); arrived || err != nil {
				break
			}
			time.Sleep(retryPause)
		}
	}
}

type cursor struct {
	Seq       int64 `db:"seq"`
	NewsAfter int64 `db:"news_after"`
}

// advance moves a plan's cursor towards a head, until it is there, the time is up, or someone else has the cursor.
func (s *Service) advance(ctx context.Context, to head, deadline time.Time) (arrived bool, err error) {
	err = s.db.Exec(ctx, `
		INSERT INTO watch_cursors (plan_id)
		SELECT id FROM plans WHERE id = $1 AND NOT EXISTS (SELECT FROM watch_cursors WHERE plan_id = $1) FOR KEY SHARE SKIP LOCKED
		ON CONFLICT DO NOTHING`, to.PlanID)
	for held := true; held && !arrived && err == nil && time.Now().Before(deadline); {
		err = s.db.Write(ctx, func(q db.Querier) (err error) {
			var at cursor
			held, err = q.Find(ctx, &at, `SELECT seq, news_after FROM watch_cursors WHERE plan_id = $1 FOR UPDATE SKIP LOCKED`, to.PlanID)
			if held && at.Seq < to.Seq {
				at.Seq, err = takeIn(ctx, q, at, to)
			}
			arrived = at.Seq >= to.Seq
			return err
		})
	}
	return arrived, fault.While("following a plan's log for its watchers", err)
}

// takeIn stores what the next page of the log says, moves the cursor past it, and returns the cursor.
//
// Most events concern nobody, so they are sifted by their text before any is decoded. Those of an import are left out.
func takeIn(ctx context.Context, q db.Querier, from cursor, to head) (seq int64, err error) {
	seq = min(to.Seq, from.Seq+stride)
	entries, more, err := db.SelectPage[feed.Entry](ctx, q, newsPage, `
		SELECT seq, type, coalesce(task_id, '') AS task_id, body FROM events e
		WHERE plan_id = $1 AND seq > $2 AND seq <= $3
		  AND (type = 'plan.imported' OR NOT `+Imported("e.plan_id", "e.seq")+` AND (type = ANY ($4) OR body::text ~ $5))
		ORDER BY seq LIMIT $6`, to.PlanID, from.Seq, seq, newsworthyTypes, newsworthyText, newsPage.Rows+1)
	if err != nil {
		return 0, err
	}
	if more {
		seq = entries[len(entries)-1].Seq
	}
	found := newNews(to.PlanID, from.NewsAfter)
	for _, entry := range entries {
		found.read(entry)
	}
	if err := found.store(q.With(ctx)); err != nil {
		return 0, err
	}
	return seq, q.Exec(ctx, `UPDATE watch_cursors SET seq = $2 WHERE plan_id = $1`, to.PlanID, seq)
}

// Imported returns SQL for whether an event is part of an import, or of undoing one. The arguments are SQL for its plan's id and its seq.
func Imported(planID, seq string) string {
	return `EXISTS (
		SELECT FROM imports i WHERE i.plan_id = ` + planID + `
		   AND (` + seq + ` BETWEEN i.from_seq + 1 AND i.to_seq OR ` + seq + ` BETWEEN i.undo_from_seq + 1 AND i.undo_to_seq))`
}
