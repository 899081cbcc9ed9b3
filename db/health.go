package db

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
)

const (
	// roomLasts is how long a check that found room on the disk is believed.
	roomLasts = time.Second
	// fullLasts is how long a full disk is taken as the reason why Postgres has since gone silent.
	fullLasts = 10 * time.Minute
)

// Health tells whether a database can be used, and knows when the reason is its disk. Postgres says that its disk is
// full only while it lives, and it stops when there is no room for its log.
type Health struct {
	db *DB
	// ownDiskIsFull looks at the disk itself. It is nil unless Postgres is the private one.
	ownDiskIsFull func() bool

	mu             sync.Mutex
	roomAt, fullAt time.Time
}

// NewHealth returns the Health of a database. ownDiskIsFull may be nil.
func NewHealth(database *DB, ownDiskIsFull func() bool) *Health {
	return &Health{db: database, ownDiskIsFull: ownDiskIsFull}
}

// Check returns nil while the database answers, and has room on its disk.
func (h *Health) Check(ctx context.Context) error {
	if err := h.db.Ping(ctx); err != nil || h.hadRoomJustNow() {
		return h.Explain(err)
	}
	err := h.tryDisk(ctx)
	if isDiskFull(err) {
		return h.Explain(err)
	}
	// Any other failure, as from a low temp_file_limit, says nothing about the disk.
	if err == nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.roomAt, h.fullAt = time.Now(), time.Time{}
	}
	return nil
}

func (h *Health) hadRoomJustNow() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Since(h.roomAt) < roomLasts
}

// tryDisk has Postgres write a temporary file of 256 kB beside its tables. A row would not do: it may fit in a page
// that is there already. This also leaves nothing to vacuum or to replicate.
func (h *Health) tryDisk(ctx context.Context) error {
	return h.db.Snapshot(ctx, func(q Querier) error {
		if err := q.Exec(ctx, `SELECT set_config('work_mem', '64kB', true), set_config('temp_tablespaces', '', true)`); err != nil {
			return err
		}
		return q.Exec(ctx, `SELECT count(*) FROM unnest(array_fill(repeat('x', 1024), ARRAY[256]))`)
	})
}

// Explain returns the error of a request, with the disk named if that is why the database does not answer.
func (h *Health) Explain(err error) error {
	unexplained, silent := errors.AsType[*silence](err)
	if !silent && !isDiskFull(err) {
		return err
	}
	if silent && h.ownDiskIsFull != nil {
		if h.ownDiskIsFull() {
			return fault.DiskFull(unexplained)
		}
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if !silent {
		h.roomAt, h.fullAt = time.Time{}, time.Now()
		return err
	}
	if time.Since(h.fullAt) > fullLasts {
		return err
	}
	full := fault.DiskFull(unexplained)
	full.Detail = "the database is not answering, and its disk was full when it last did; free some space there"
	return full
}
