// Package apptest gives a test the operations on a database of its own, with no HTTP in between. Use it from an
// external test package, whose TestMain calls dbtest.Main.
package apptest

import (
	"context"
	"log/slog"
	"sync"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

const adminToken = "admin-token-for-tests-only"

// World is a running App, and one plan that its helpers work on.
type World struct {
	*app.App
	T           *testing.T
	Ctx         context.Context
	DatabaseURL string
	// Admin is the server's admin token, which has no person behind it.
	Admin auth.Actor
	// Plan is as it was made. Its columns are backlog, todo, in_progress, review, blocked and done.
	Plan wire.Plan

	*server
	mark int64
}

// server is what the Worlds on one App share.
type server struct {
	stop     func()
	database *db.DB
	// credentials holds, for each credential's id, the function that reads its actor.
	credentials *sync.Map
	signingUp   sync.Mutex
}

// Option changes the settings of a World's App.
type Option func(*app.Settings)

// New marks the test as parallel, and returns a World on a new database. The test fails if the App logs an error.
func New(t *testing.T, options ...Option) *World {
	t.Helper()
	t.Parallel()
	return Serial(t, options...)
}

// Serial is New for a test that must run alone, or that is parallel already.
func Serial(t *testing.T, options ...Option) *World {
	t.Helper()
	return open(t, dbtest.URL(t), new(sync.Map), options).WithPlan(wire.NewPlan{Name: "release"})
}

// Beside returns the same plan as a second server on the same database sees it.
func (w *World) Beside(options ...Option) *World {
	w.T.Helper()
	other := open(w.T, w.DatabaseURL, w.credentials, options)
	other.Plan, other.mark = w.Plan, w.mark
	return other
}

// WithPlan makes a plan, and returns a World that works on it. With no columns, the plan has the agents template.
func (w *World) WithPlan(in wire.NewPlan) *World {
	w.T.Helper()
	if in.Template == "" && len(in.Columns) == 0 {
		in.Template = "agents"
	}
	return w.On(Try(w.Plans.Create(w.Ctx, w.Admin, in)).OK(w.T))
}

// On returns a World that works on a plan that exists.
func (w *World) On(plan wire.Plan) *World {
	other := *w
	other.Plan, other.mark = plan, plan.Seq
	return &other
}

// Stop closes the App before its test ends, as a server that is shut down.
func (w *World) Stop() { w.stop() }

// SQL runs a statement behind the App's back, as the passing of time would.
func (w *World) SQL(query string, args ...any) {
	w.T.Helper()
	expect.Equal(w.T, query, w.database.Exec(w.Ctx, query, args...), nil)
}

// Count returns the one number that a query selects.
func (w *World) Count(query string, args ...any) (n int) {
	w.T.Helper()
	Try(w.database.Find(w.Ctx, &n, query, args...)).OK(w.T)
	return n
}

func open(t *testing.T, url string, credentials *sync.Map, options []Option) *World {
	t.Helper()
	settings := app.Settings{
		DatabaseURL: url,
		AdminToken:  adminToken,
		Log:         slog.New(slog.NewTextHandler(failOnWrite{t}, &slog.HandlerOptions{Level: slog.LevelError})),
	}
	for _, option := range options {
		option(&settings)
	}
	database := Try(db.Open(t.Context(), url)).OK(t)
	t.Cleanup(func() { _ = database.Close() })

	running := Try(app.Open(t.Context(), settings)).OK(t)
	stop := sync.OnceFunc(func() {
		if err := running.Close(); err != nil {
			t.Errorf("close the app: %v", err)
		}
	})
	t.Cleanup(stop)

	w := &World{App: running, T: t, Ctx: t.Context(), DatabaseURL: url}
	w.server = &server{stop: stop, database: database, credentials: credentials}
	w.Admin = w.Bearer(adminToken)
	return w
}

type failOnWrite struct{ t *testing.T }

func (f failOnWrite) Write(line []byte) (int, error) {
	f.t.Errorf("the app logged: %s", line)
	return len(line), nil
}
