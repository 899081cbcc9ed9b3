// Package pager cuts lists into pages, and reads and writes the cursors that lead from one to the next.
package pager

import (
	"encoding/base64"
	"encoding/json"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// The limits on a page.
const (
	MaxItems     = 1000
	MaxBytes     = 32 << 20
	DefaultItems = 100
)

// Read returns how many items a page should hold, and reads its cursor, if any, into position.
func Read(paging wire.Paging, position any) (limit int, err error) {
	if paging.Limit < 0 || paging.Limit > MaxItems {
		return 0, fault.Invalid("limit", "invalid_value", "must be a number from 1 to %d", MaxItems)
	}
	if paging.Cursor != "" {
		data, err := base64.RawURLEncoding.DecodeString(paging.Cursor)
		// No position holds anything that needs escaping, and an escape could hide a NUL.
		if err != nil || !plainJSON(data) || json.Unmarshal(data, position) != nil {
			return 0, BadCursor()
		}
	}
	if paging.Limit == 0 {
		return DefaultItems, nil
	}
	return paging.Limit, nil
}

func plainJSON(data []byte) bool {
	for _, c := range data {
		if c == '\\' || c > '~' {
			return false
		}
	}
	return true
}

// BadCursor is the fault of a cursor that this list did not give out.
func BadCursor() error {
	return fault.Invalid("cursor", "invalid_cursor", "is not from this list; pass the next value of the page before, with the same filters")
}

// Cursor writes a position in a list, for Read to read.
func Cursor(position any) string {
	data, _ := wire.Encode(position) // a position holds only numbers and text
	return base64.RawURLEncoding.EncodeToString(data)
}

// ListOf converts a page of rows. If more follow, its cursor is the position of the last.
func ListOf[Row, Item, Position any](rows []Row, more bool, item func(Row) Item, position func(Row) Position) wire.List[Item] {
	list := wire.List[Item]{Items: make([]Item, len(rows))}
	for i, row := range rows {
		list.Items[i] = item(row)
	}
	if more {
		list.Next = Cursor(position(rows[len(rows)-1]))
	}
	return list
}

// NamePosition is a place in a list that is ordered by name. As bytes, any name fits in a cursor.
type NamePosition []byte

// Name returns the name that the next page follows.
func (p NamePosition) Name() string { return input.Storable(string(p)) }

// PageOf is ListOf for the rows of a query that asked for limit+1.
func PageOf[Row, Item, Position any](rows []Row, limit int, item func(Row) Item, position func(Row) Position) wire.List[Item] {
	return ListOf(rows[:min(len(rows), limit)], len(rows) > limit, item, position)
}

// AgePosition is a place in a list that is ordered by age, and whose rows may be deleted.
type AgePosition struct {
	Micros int64  `json:"t"`
	ID     string `json:"i"`
}

// MadeAt returns the position of a row.
func MadeAt(at time.Time, id string) AgePosition { return AgePosition{at.UnixMicro(), id} }

// Time returns the position's time, within what Postgres can hold whatever the cursor said.
func (p AgePosition) Time() time.Time { return time.UnixMicro(min(max(p.Micros, 0), 1<<57)).UTC() }
