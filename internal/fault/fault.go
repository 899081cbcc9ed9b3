// Package fault holds the errors that a caller is meant to read. Each has a kind, which every door maps
// once to its own protocol, a stable code, and a detail that says what to do.
package fault

import (
	"errors"
	"fmt"
	"time"
)

// Kind sorts faults by what the caller can do about them.
type Kind int

// The kinds of fault.
const (
	KindInternal Kind = iota
	KindUnreadable
	KindUnauthenticated
	KindForbidden
	KindNotFound
	KindConflict
	KindStale
	KindTooLarge
	KindInvalid
	KindTooFast
	KindUnavailable
	KindUpstream
)

// Error is a refusal or failure whose Detail is safe to show.
type Error struct {
	Kind   Kind
	Code   string
	Detail string
	// Field is the path of the input at fault, such as "tasks[2].title", if there is one.
	Field      string
	RetryAfter time.Duration
	cause      error
}

func (e *Error) Error() string {
	if e.cause != nil {
		return e.Message() + ": " + e.cause.Error()
	}
	return e.Message()
}

// Message is the detail, led by the field that it is about.
func (e *Error) Message() string {
	if e.Field == "" {
		return e.Detail
	}
	return e.Field + ": " + e.Detail
}

// Unwrap returns the cause, which is for logs alone.
func (e *Error) Unwrap() error { return e.cause }

// On names the input at fault.
func (e *Error) On(field string) *Error {
	e.Field = field
	return e
}

// From returns err as a fault. Any other error becomes an internal one, whose text stays out of the detail.
func From(err error) *Error {
	if f, ok := errors.AsType[*Error](err); ok {
		return f
	}
	return &Error{Code: "internal", Detail: "the server failed; its log has the cause", cause: err}
}

// Is reports whether err is a fault of the given kind.
func Is(err error, kind Kind) bool {
	return err != nil && From(err).Kind == kind
}

// While says what was being done when a step failed, for the server's log. It returns nil for nil.
func While(doing string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", doing, err)
}

// Within puts the field of a fault under path, for an input that is part of a larger one.
func Within(path string, err error) error {
	f, ok := errors.AsType[*Error](err)
	if !ok || f.Field == "" {
		return err
	}
	nested := *f
	return nested.On(path + "." + f.Field)
}

func newError(kind Kind, code, format string, args []any) *Error {
	return &Error{Kind: kind, Code: code, Detail: fmt.Sprintf(format, args...)}
}

// Unreadable is a request that could not be parsed.
func Unreadable(code, format string, args ...any) *Error {
	return newError(KindUnreadable, code, format, args)
}

// Unauthenticated is a request with no valid credential.
func Unauthenticated(code, format string, args ...any) *Error {
	return newError(KindUnauthenticated, code, format, args)
}

// Forbidden is a request that the caller's role does not allow.
func Forbidden(code, format string, args ...any) *Error {
	return newError(KindForbidden, code, format, args)
}

// NotFound is a thing that does not exist, or that the caller may not see.
func NotFound(thing string) *Error {
	return &Error{
		Kind:   KindNotFound,
		Code:   "not_found",
		Detail: "no such " + thing + "; check the address, and that you have access to it",
	}
}

// Conflict is a request that the current state rules out.
func Conflict(code, format string, args ...any) *Error {
	return newError(KindConflict, code, format, args)
}

// Stale is a write that was made for an older version.
func Stale(code, format string, args ...any) *Error {
	return newError(KindStale, code, format, args)
}

// TooLarge is a request that is over a size limit.
func TooLarge(code, format string, args ...any) *Error {
	return newError(KindTooLarge, code, format, args)
}

// Invalid is a bad value in a field.
func Invalid(field, code, format string, args ...any) *Error {
	return newError(KindInvalid, code, format, args).On(field)
}

// TooFast is a request that may be repeated after a wait.
func TooFast(wait time.Duration, code, format string, args ...any) *Error {
	f := newError(KindTooFast, code, format, args)
	f.RetryAfter = wait
	return f
}

// Upstream is a request that failed because of another service, such as a model's provider.
func Upstream(code, format string, args ...any) *Error {
	return newError(KindUpstream, code, format, args)
}

// Unavailable is a request that failed because the database is away.
func Unavailable(cause error) *Error { return DatabaseTrouble("the database is not answering", cause) }

// DatabaseTrouble is a request that the database could not serve just now, for a reason that is safe to show.
func DatabaseTrouble(why string, cause error) *Error {
	return &Error{Kind: KindUnavailable, Code: "database_unavailable", Detail: why + "; try again in a moment", RetryAfter: time.Second, cause: cause}
}

// DiskFull is a request that failed because the database has no room. It lasts until someone makes room.
func DiskFull(cause error) *Error {
	const detail = "the database's disk is full; free some space there, and the server goes on by itself"
	return &Error{Kind: KindUnavailable, Code: "disk_full", Detail: detail, RetryAfter: time.Second, cause: cause}
}

// Overloaded is the fault of a server that has more to do than it will queue.
func Overloaded(why string) *Error {
	return &Error{Kind: KindUnavailable, Code: "overloaded", Detail: why + "; try again in a moment", RetryAfter: time.Second}
}
