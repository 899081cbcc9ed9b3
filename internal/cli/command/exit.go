package command

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/wire"
)

// The exit codes, which the root's help and docs/reference/cli.md list.
const (
	ExitFailed      = 1
	ExitUsage       = 2
	ExitNotFound    = 3
	ExitConflict    = 4
	exitRefused     = 5
	ExitUnreachable = 6
	ExitNothing     = 7
	ExitInterrupted = 130
)

// exitError is an error that names its own exit code.
type exitError struct {
	error
	code int
}

func (e *exitError) Unwrap() error { return e.error }

// Exitf returns an error with which the program exits with code.
func Exitf(code int, format string, args ...any) error {
	return &exitError{fmt.Errorf(format, args...), code}
}

// Usagef returns an error for bad usage or input.
func Usagef(format string, args ...any) error { return Exitf(ExitUsage, format, args...) }

// ExitCode returns the code with which the program exits after err.
func ExitCode(err error) int {
	if exit, ok := errors.AsType[*exitError](err); ok {
		return exit.code
	}
	if errors.Is(err, context.Canceled) {
		return ExitInterrupted
	}
	if _, ok := errors.AsType[*client.Unreachable](err); ok {
		return ExitUnreachable
	}
	problem, ok := errors.AsType[*wire.Problem](err)
	if !ok {
		return ExitFailed
	}
	switch problem.Status {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return ExitUsage
	case http.StatusNotFound:
		return ExitNotFound
	case http.StatusConflict, http.StatusPreconditionFailed:
		return ExitConflict
	case http.StatusUnauthorized, http.StatusForbidden:
		return exitRefused
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return ExitUnreachable
	}
	return ExitFailed
}
