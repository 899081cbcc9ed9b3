package feed

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// Read returns a page of a plan's events, each as it was encoded. If there are none it waits for one,
// until wait is over or ctx ends.
func (f *Feed) Read(ctx context.Context, by auth.Actor, planID string, from Position, paging wire.Paging, wait time.Duration) (wire.List[json.RawMessage], error) {
	var none wire.List[json.RawMessage]
	limit, err := pager.Read(paging, &from.Since)
	if err != nil {
		return none, err
	}
	plan, err := journal.ReadPlan(ctx, f.db.Querier, by, planID)
	if err != nil {
		return none, err
	}
	seq, err := from.seq(plan)
	if err != nil {
		return none, err
	}
	var entries []Entry
	var more bool
	if seq < plan.Seq {
		entries, more, err = ReadAfter(ctx, f.db.Querier, planID, plan.Epoch, seq, db.Page{Rows: limit, Bytes: pager.MaxBytes})
	} else if wait > 0 {
		entries, err = f.await(ctx, plan, wait)
		entries, more = entries[:min(limit, len(entries))], len(entries) > limit
	}
	return pager.ListOf(entries, more,
		func(e Entry) json.RawMessage { return e.JSON },
		func(e Entry) int64 { return e.Seq }), err
}

// await returns the first events after the plan's head, or none if the wait ends first.
func (f *Feed) await(ctx context.Context, plan journal.Plan, wait time.Duration) ([]Entry, error) {
	follower, err := f.follow(plan, plan.Seq)
	if err != nil {
		return nil, err
	}
	defer follower.Close()
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	batch, err := follower.Next(ctx)
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return batch.After(plan.Seq), nil
}
