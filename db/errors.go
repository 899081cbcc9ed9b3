package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"

	"github.com/lib/pq"
	"github.com/lib/pq/pqerror"

	"github.com/planboard-dev/planboard/internal/fault"
)

// LostRace reports whether a transaction failed only because another got there first, so that it can be
// run again.
func LostRace(err error) bool {
	return pq.As(err, pqerror.UniqueViolation, pqerror.TRDeadlockDetected) != nil
}

func classify(ctx context.Context, err error) error {
	if err == nil || !away(err) {
		return err
	}
	// A statement that was broken off, as when its caller lost access, says nothing about the database.
	if reason, ok := errors.AsType[*fault.Error](context.Cause(ctx)); ok {
		return reason
	}
	return fault.Unavailable(err)
}

func away(err error) bool {
	if _, ok := errors.AsType[*connectError](err); ok {
		return true
	}
	if e := pq.As(err); e != nil {
		switch e.Code.Class() {
		case "08", "53", "57", "58": // the connection, resources, an operator, the system
			return true
		}
		// The first is a primary that has become a standby.
		return e.Code == pqerror.ReadOnlySQLTransaction || e.Code == pqerror.LockNotAvailable
	}
	if _, ok := errors.AsType[net.Error](err); ok {
		return true
	}
	for _, cause := range []error{
		driver.ErrBadConn, sql.ErrConnDone, sql.ErrTxDone, io.EOF, io.ErrUnexpectedEOF, context.Canceled,
	} {
		if errors.Is(err, cause) {
			return true
		}
	}
	return false
}
