package main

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
	exitFailed      = 1
	exitUsage       = 2
	exitNotFound    = 3
	exitConflict    = 4
	exitRefused     = 5
	exitUnreachable = 6
	exitNothing     = 7
	exitInterrupted = 130
)

// exitError is an error that names its own exit code.
type exitError struct {
	error
	code int
}

func exitf(code int, format string, args ...any) error {
	return &exitError{fmt.Errorf(format, args...), code}
}

func usagef(format string, args ...any) error { return exitf(exitUsage, format, args...) }

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exitError](err); ok {
		return exit.code
	}
	if errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	if _, ok := errors.AsType[*client.Unreachable](err); ok {
		return exitUnreachable
	}
	problem, ok := errors.AsType[*wire.Problem](err)
	if !ok {
		return exitFailed
	}
	switch problem.Status {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return exitUsage
	case http.StatusNotFound:
		return exitNotFound
	case http.StatusConflict, http.StatusPreconditionFailed:
		return exitConflict
	case http.StatusUnauthorized, http.StatusForbidden:
		return exitRefused
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return exitUnreachable
	}
	return exitFailed
}
