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

// troubles are the reasons that Postgres gives for not doing a sound statement, in the words that a caller gets.
var troubles = map[pqerror.Code]string{
	pqerror.TooManyConnections:                "the database has too many connections",
	pqerror.OutOfMemory:                       "the database is out of memory",
	pqerror.ReadOnlySQLTransaction:            "the database is read-only, as a standby is",
	pqerror.LockNotAvailable:                  "something else holds a lock in the database that this needs",
	pqerror.QueryCanceled:                     "the database took too long over a statement, or waited too long for a lock",
	pqerror.InvalidPassword:                   "the database refuses this server's password",
	pqerror.InvalidAuthorizationSpecification: "the database does not let this server sign in",
}

// silence is the cause of a fault for which the database gave no reason.
type silence struct{ error }

func (s *silence) Unwrap() error { return s.error }

// classify turns an error that is the database's, and not the statement's, into a fault that names the trouble.
func classify(ctx context.Context, err error) error {
	if err == nil || !away(err) {
		return err
	}
	// A statement that was broken off, as when its caller lost access, says nothing about the database.
	if reason, ok := errors.AsType[*fault.Error](context.Cause(ctx)); ok {
		return reason
	}
	if isDiskFull(err) {
		return fault.DiskFull(err)
	}
	if e := pq.As(err); e != nil && troubles[e.Code] != "" {
		return fault.DatabaseTrouble(troubles[e.Code], err)
	}
	if _, connecting := errors.AsType[*connectError](err); !connecting && errors.Is(err, context.DeadlineExceeded) {
		return fault.DatabaseTrouble("no connection to the database came free in time, as when other requests wait for a lock", err)
	}
	return fault.Unavailable(&silence{err})
}

func isDiskFull(err error) bool { return pq.As(err, pqerror.DiskFull) != nil }

func away(err error) bool {
	if _, ok := errors.AsType[*connectError](err); ok {
		return true
	}
	if e := pq.As(err); e != nil {
		switch e.Code.Class() {
		case "08", "53", "57", "58": // the connection, resources, an operator, the system
			return true
		}
		return troubles[e.Code] != ""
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
