package db

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/jmoiron/sqlx"
)

// Querier runs statements on the pool or in a transaction. When the database is away, its errors are
// faults that say so.
type Querier struct {
	on     sqlx.ExtContext
	crowd  *crowd // nil in a transaction, which has its connection already
	growth *growth
}

// bound limits the wait for a pooled connection, and how many may wait.
func (q Querier) bound(ctx context.Context, query string) (_ context.Context, done func(), err error) {
	if q.crowd == nil {
		return ctx, func() {}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	leave, err := q.crowd.enter(ctx, query)
	if err != nil {
		cancel()
		return nil, nil, err
	}
	return ctx, func() { cancel(); leave() }, nil
}

// Find scans one row into dest, and reports whether there was one.
func (q Querier) Find(ctx context.Context, dest any, query string, args ...any) (bool, error) {
	ctx, done, err := q.bound(ctx, query)
	if err != nil {
		return false, err
	}
	defer done()
	err = sqlx.GetContext(ctx, q.on, dest, query, args...)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, classify(ctx, err)
}

// Select scans every row into the slice at dest.
func (q Querier) Select(ctx context.Context, dest any, query string, args ...any) error {
	ctx, done, err := q.bound(ctx, query)
	if err != nil {
		return err
	}
	defer done()
	return classify(ctx, sqlx.SelectContext(ctx, q.on, dest, query, args...))
}

// Exec runs a statement that returns no rows.
func (q Querier) Exec(ctx context.Context, query string, args ...any) error {
	ctx, done, err := q.bound(ctx, query)
	if err != nil {
		return err
	}
	defer done()
	_, err = q.on.ExecContext(ctx, query, args...)
	return classify(ctx, err)
}

// NamedExec runs a statement whose :names are the fields of a struct, or of each struct in a slice.
func (q Querier) NamedExec(ctx context.Context, query string, arg any) error {
	query, args, err := q.on.BindNamed(query, arg)
	if err != nil {
		return err
	}
	return q.Exec(ctx, query, args...)
}

// Page bounds a list by its rows and by its bytes, since one row can be large.
type Page struct{ Rows, Bytes int }

// Sized is a row that knows roughly how much memory it holds.
type Sized interface{ Size() int }

// SelectPage scans rows until the page is full, and reports whether more follow. The query must ask for
// page.Rows+1 of them. A page holds at least one row, however large.
func SelectPage[T Sized](ctx context.Context, q Querier, page Page, query string, args ...any) (items []T, more bool, err error) {
	ctx, done, err := q.bound(ctx, query)
	if err != nil {
		return nil, false, err
	}
	defer done()
	rows, err := q.on.QueryxContext(ctx, query, args...)
	if err != nil {
		return nil, false, classify(ctx, err)
	}
	defer rows.Close()
	for bytes := 0; rows.Next(); {
		if len(items) == page.Rows || bytes > page.Bytes {
			return items, true, nil
		}
		if len(items) == cap(items) { // append would grow a long page in smaller steps, and copy it more often
			items = slices.Grow(items, min(max(len(items), 1), page.Rows-len(items)))
		}
		items = items[:len(items)+1]
		item := &items[len(items)-1]
		if err := rows.StructScan(item); err != nil {
			return nil, false, classify(ctx, err)
		}
		bytes += (*item).Size()
	}
	return items, false, classify(ctx, rows.Err())
}
