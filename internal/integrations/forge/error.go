package forge

import (
	"errors"
	"time"
)

// Cause is why a forge did not do what it was asked.
type Cause string

// The causes of an Error.
const (
	Unreachable Cause = "unreachable"  // no answer in time, a server's error, or an answer that is not the API's
	RateLimited Cause = "rate_limited" // see Error.RetryAt
	BadToken    Cause = "bad_token"    // wrong, expired or revoked
	Forbidden   Cause = "forbidden"    // the token lacks a permission
	NotFound    Cause = "not_found"
	Refused     Cause = "refused" // the request itself, such as a pull request from a branch that is not there
)

// Error is a forge's refusal, or its silence.
type Error struct {
	Cause   Cause
	Message string    // for people, with the forge's own words. It never holds the token.
	RetryAt time.Time // with RateLimited
	Status  int       // of the forge's answer, or 0 if there was none
}

func (e *Error) Error() string { return e.Message }

// CauseOf returns the cause of an *Error, and "" for any other error.
func CauseOf(err error) Cause {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Cause
	}
	return ""
}

// StatusOf returns the HTTP status of an *Error, and 0 for any other error.
func StatusOf(err error) int {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Status
	}
	return 0
}
