// Package dbtest gives each test a database of its own, on one private Postgres that the packages of a test run share.
package dbtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/planboard-dev/planboard/db"
)

const template = "migrated"

var (
	joined atomic.Pointer[server]

	shared = sync.OnceValues(func() (*server, error) {
		s, err := join(context.Background(), rendezvous())
		joined.Store(s)
		return s, err
	})
	migrated = sync.OnceValue(func() error { return joined.Load().migrateTemplate(context.Background()) })
)

// Main runs a package's tests and exits. If no other package is using Postgres, it first waits for it to stop.
func Main(m *testing.M) {
	debug.SetGCPercent(400) // a test's heap is small, so by default it is collected all the time
	code := m.Run()
	if s := joined.Load(); s != nil {
		if err := s.leave(); err != nil {
			fmt.Fprintln(os.Stderr, "dbtest:", err)
			code = 1
		}
	}
	os.Exit(code)
}

// URL returns the address of a new, migrated database, which is dropped when the test ends.
func URL(t testing.TB) string {
	t.Helper()
	s := start(t)
	if err := migrated(); err != nil {
		t.Fatalf("migrate the template database: %v", err)
	}
	return s.clone(t, template)
}

// EmptyURL returns the address of a new database with no schema, which is dropped when the test ends.
func EmptyURL(t testing.TB) string {
	t.Helper()
	return start(t).clone(t, "template0")
}

func start(t testing.TB) *server {
	t.Helper()
	s, err := shared()
	if err != nil {
		t.Fatalf("start Postgres: %v", err)
	}
	return s
}

func (s *server) clone(t testing.TB, source string) string {
	t.Helper()
	ctx := context.WithoutCancel(t.Context()) // a test's context ends before its cleanups run
	name := "test_" + strings.ToLower(rand.Text())
	if _, err := s.admin.ExecContext(ctx, "CREATE DATABASE "+name+" TEMPLATE "+source+s.quickCopy()); err != nil {
		t.Fatalf("create a database: %v", err)
	}
	t.Cleanup(func() {
		if _, err := s.admin.ExecContext(ctx, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)"); err != nil {
			t.Errorf("drop the database: %v", err)
		}
	})
	return s.urlOf(name)
}

// quickCopy has a database copied file by file, in a third of the time. Before Postgres 15 there is no other way.
func (s *server) quickCopy() string {
	if s.version < 15 {
		return ""
	}
	return " STRATEGY file_copy"
}

// migrateTemplate builds the template unless another package has. It gets its name only once it is complete.
func (s *server) migrateTemplate(ctx context.Context) error {
	turn, err := s.admin.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = turn.Rollback() }()
	if _, err := turn.ExecContext(ctx, "SELECT pg_advisory_xact_lock(1)"); err != nil {
		return err
	}
	var exists bool
	err = turn.QueryRowContext(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", template).Scan(&exists)
	if err != nil || exists {
		return err
	}
	draft := "draft_" + strings.ToLower(rand.Text())
	if _, err := s.admin.ExecContext(ctx, "CREATE DATABASE "+draft); err != nil {
		return err
	}
	if err := db.Migrate(ctx, s.urlOf(draft)); err != nil {
		return err
	}
	_, err = s.admin.ExecContext(ctx, "ALTER DATABASE "+draft+" RENAME TO "+template)
	return err
}
