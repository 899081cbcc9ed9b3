// Package panics keeps a panic in one goroutine from ending the server. net/http does that for a handler, but not
// for the goroutines that a handler starts, nor for background work.
package panics

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"
)

// restartPause keeps a job that always panics from filling the log.
const restartPause = time.Second

// Catch returns work's error or, if work panics, an error with the cause and the stack.
func Catch(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

// Log runs work, and logs a panic in it. It reports whether there was one.
func Log(log *slog.Logger, what string, work func()) (panicked bool) {
	err := Catch(func() error {
		work()
		return nil
	})
	if err != nil {
		log.Error(what+" panicked", "error", err)
	}
	return err != nil
}

// Restart runs a background job. After a panic it logs, pauses and runs the job again, unless ctx has ended.
func Restart(ctx context.Context, log *slog.Logger, job func(context.Context)) {
	for Log(log, "a background job", func() { job(ctx) }) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(restartPause):
		}
	}
}

// Together runs jobs side by side, and waits for them all. A panic in one ends the context of the others, and
// then goes on in the caller's goroutine.
func Together(ctx context.Context, jobs ...func(context.Context)) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	caught := make(chan error, len(jobs))
	var running sync.WaitGroup
	for _, job := range jobs {
		running.Go(func() {
			err := Catch(func() error {
				job(ctx)
				return nil
			})
			if err != nil {
				caught <- err
				stop()
			}
		})
	}
	running.Wait()
	if len(caught) > 0 {
		panic(<-caught)
	}
}
