package db

import (
	"context"
	"database/sql/driver"
	"errors"
	"reflect"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"
)

// Each COPY carries a bounded share, so that none outlasts the patience for one statement.
const (
	copyRows  = 2000
	copyBytes = 8 << 20
)

// Columns returns the db tags of a struct, those of embedded structs too, and where each field is.
func Columns(row reflect.Type) (names []string, fields [][]int) {
	for _, field := range reflect.VisibleFields(row) {
		if name := field.Tag.Get("db"); name != "" && name != "-" {
			names, fields = append(names, name), append(fields, field.Index)
		}
	}
	return names, fields
}

// Copy inserts a slice of structs, in its order. It needs a transaction.
func (q Querier) Copy(ctx context.Context, table string, rows any) error {
	tx, ok := q.on.(*sqlx.Tx)
	if !ok {
		return errors.New("COPY outside a transaction")
	}
	all := reflect.ValueOf(rows)
	names, fields := Columns(all.Type().Elem())
	values := make([]any, len(fields))
	for next := 0; next < all.Len(); {
		q.NoteGrowth(min(copyRows, all.Len()-next))
		stmt, err := tx.PrepareContext(ctx, "COPY "+table+" ("+strings.Join(names, ", ")+") FROM STDIN")
		if err != nil {
			return classify(ctx, err)
		}
		for end, bytes := min(next+copyRows, all.Len()), 0; err == nil && next < end && bytes < copyBytes; next++ {
			for i, index := range fields {
				field := all.Index(next).FieldByIndex(index)
				if values[i] = field.Interface(); field.Kind() == reflect.String || field.Kind() == reflect.Slice {
					bytes += field.Len()
				}
			}
			_, err = stmt.ExecContext(ctx, values...)
		}
		if err == nil {
			_, err = stmt.ExecContext(ctx) // ends the stream, and waits for its outcome
		}
		if err := errors.Join(err, stmt.Close()); err != nil {
			return classify(ctx, err)
		}
	}
	return nil
}

// PrepareContext is how a COPY begins. The deadline that it sets covers the whole stream.
func (c *conn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	c.arm(ctx)
	if err := c.replanIfGrown(ctx); err != nil {
		return nil, err
	}
	return c.Prepare(query)
}

// RefusedRow returns why Postgres would not take a row's values, if that is what err says.
func RefusedRow(err error) (reason string, refused bool) {
	if e := pq.As(err); e != nil && (e.Code.Class() == "22" || e.Code.Class() == "23" || e.Code.Class() == "54") {
		return e.Message, true
	}
	return "", false
}
