package queries

import (
	"context"
	"math"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// History returns a page of a task's events, newest first.
func (s *Service) History(ctx context.Context, by auth.Actor, id string, paging wire.Paging) (list wire.List[wire.Event], err error) {
	before := int64(math.MaxInt64)
	limit, err := pager.Read(paging, &before)
	if err != nil {
		return list, err
	}
	if _, err := store.PlanOf(s.db.With(ctx), by, id); err != nil {
		return list, err
	}
	return history(ctx, s.db.Querier, id, before, "", db.Page{Rows: limit, Bytes: pager.MaxBytes})
}

// history leaves out the events of one type, unless that is "".
func history(ctx context.Context, q db.Querier, id string, before int64, without wire.EventType, page db.Page) (wire.List[wire.Event], error) {
	rows, more, err := db.SelectPage[store.EventRow](ctx, q, page, `
		SELECT body, bytes
		FROM events WHERE task_id = $1 AND seq < $2 AND type <> $4
		ORDER BY seq DESC
		LIMIT $3`, id, before, page.Rows+1, without)
	return pager.ListOf(rows, more,
		func(r store.EventRow) wire.Event { return r.Event.V },
		func(r store.EventRow) int64 { return r.Event.V.Seq }), fault.While("reading the task's history", err)
}

// Event returns one of a task's events.
func (s *Service) Event(ctx context.Context, by auth.Actor, id string, seq int64) (wire.Event, error) {
	if _, err := store.PlanOf(s.db.With(ctx), by, id); err != nil {
		return wire.Event{}, err
	}
	var row store.EventRow
	found, err := s.db.Find(ctx, &row, `SELECT body FROM events WHERE task_id = $1 AND seq = $2`, id, seq)
	if err == nil && !found {
		return wire.Event{}, fault.NotFound("event")
	}
	return row.Event.V, fault.While("reading the event", err)
}
