package panics_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestABackgroundJobStartsAgainAfterAPanicInAnyOfItsGoroutines(t *testing.T) {
	var log strings.Builder
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	starts := 0
	listen := func(ctx context.Context) { <-ctx.Done() }
	poll := func(context.Context) {
		if starts++; starts == 1 {
			panic("a bad row")
		}
		stop()
	}
	panics.Restart(ctx, slog.New(slog.NewTextHandler(&log, nil)), func(ctx context.Context) { panics.Together(ctx, listen, poll) })
	expect.Equal(t, "starts", starts, 2)
	expect.Contains(t, log.String(), "a background job panicked", "a bad row", "panics_test.go")
}
