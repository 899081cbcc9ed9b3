package main

import (
	"context"
	"errors"
	"net/http"
	"time"
)

func boardAsJSON(ctx context.Context, r *rig, p plan) (result, error) {
	b, err := r.newBoard(ctx, 1000)
	if err != nil {
		return result{}, err
	}
	if err := r.settle(ctx); err != nil {
		return result{}, err
	}
	fetch := func() error {
		return r.request(ctx, http.MethodGet, r.url+"/api/v1/plans/"+b.id+"/board?limit=1000", nil, nil)
	}
	return p.atMost(1.75, "the JSON board of 1,000 cards", p.medianOf(fetch), "to scan its rows", p.medianOf(func() error { return r.scan(ctx, b) }))
}

// scan reads every column of a plan's cards into Go values, and does nothing with them.
func (r *rig) scan(ctx context.Context, b board) error {
	rows, err := r.plain.QueryContext(ctx, `SELECT * FROM tasks WHERE plan_id = $1 ORDER BY column_id, rank`, b.id)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	values := make([]any, len(columns))
	for i := range values {
		values[i] = new(any)
	}
	for err == nil && rows.Next() {
		err = rows.Scan(values...)
	}
	return errors.Join(err, rows.Err())
}

func firstPageOfALargePlan(ctx context.Context, r *rig, p plan) (result, error) {
	return againstASmallPlan(ctx, r, p, 2, "the first page", func(b board) (time.Duration, error) {
		return timed(func() error { return r.request(ctx, http.MethodGet, r.url+"/plans/"+b.id, nil, nil) })
	})
}
