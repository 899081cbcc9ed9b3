package db_test

import (
	"context"
	"errors"
	"net/url"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/e2e/link"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestAStatementThatIsBrokenOffGivesTheReasonAndDoesNotBlameTheDatabase(t *testing.T) {
	database, err := db.Open(t.Context(), dbtest.EmptyURL(t))
	if err != nil {
		t.Fatal(err)
	}
	defer database.Close()
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(fault.NotFound("plan"))
	for _, err := range []error{database.Exec(ctx, `SELECT 1`), database.Write(ctx, func(db.Querier) error { return nil })} {
		if code := fault.From(err).Code; code != "not_found" {
			t.Errorf("got %s: %v", code, err)
		}
	}
}

func openURL(t *testing.T, url string) *db.DB {
	t.Helper()
	database, err := db.Open(t.Context(), url)
	expect.Equal(t, "error", err, nil)
	t.Cleanup(func() { _ = database.Close() })
	return database
}

// fillDisk fails as a statement does on a full disk. e2e/faults fills a real one.
const fillDisk = `DO $$ BEGIN RAISE disk_full; END $$`

func TestWhenPostgresGivesAReasonTheFaultNamesIt(t *testing.T) {
	t.Parallel()
	database := openURL(t, dbtest.URL(t))
	failure := func(statements ...string) string {
		f := fault.From(database.Write(t.Context(), func(q db.Querier) (err error) {
			for _, statement := range statements {
				err = errors.Join(err, q.Exec(t.Context(), statement))
			}
			return err
		}))
		expect.Equal(t, "kind", f.Kind, fault.KindUnavailable)
		return f.Code + ": " + f.Detail
	}
	expect.Contains(t, failure(fillDisk), "disk_full: the database's disk is full")
	expect.Contains(t, failure(`SET TRANSACTION READ ONLY`, `DELETE FROM plans`), "database_unavailable: the database is read-only")
	expect.Contains(t, failure(`SET LOCAL statement_timeout = 1`, `SELECT pg_sleep(60)`), "took too long")
	expect.Equal(t, "error", database.Write(t.Context(), func(holder db.Querier) error {
		err := holder.Exec(t.Context(), `LOCK TABLE comments`)
		expect.Contains(t, failure(`LOCK TABLE comments NOWAIT`), "holds a lock")
		return err
	}), nil)
}

func TestTooManyConnectionsAreNamed(t *testing.T) {
	t.Parallel()
	address, err := url.Parse(dbtest.EmptyURL(t))
	expect.Equal(t, "error", err, nil)
	admin, role := openURL(t, address.String()), address.Path[1:]
	expect.Equal(t, "error", admin.Exec(t.Context(), `CREATE ROLE `+role+` LOGIN`), nil)
	limited := openURL(t, address.String()+"&user="+role)
	expect.Equal(t, "error", admin.Exec(t.Context(), `ALTER ROLE `+role+` CONNECTION LIMIT 0`), nil)
	expect.Contains(t, fault.From(limited.Ping(t.Context())).Detail, "too many connections")
}

func TestSilenceIsPutDownToAFullDiskUntilThereIsRoom(t *testing.T) {
	t.Parallel()
	line := link.New(t)
	database := openURL(t, line.PointAtPostgres(t, dbtest.EmptyURL(t)))
	health := db.NewHealth(database, nil)
	check := func(h *db.Health) string { return fault.From(h.Check(t.Context())).Code }

	expect.Equal(t, "the statement", fault.From(health.Explain(database.Exec(t.Context(), fillDisk))).Code, "disk_full")
	line.Set(link.Cut)
	expect.Equal(t, "once Postgres has gone", check(health), "disk_full")
	expect.Equal(t, "a private one with no room", check(db.NewHealth(database, func() bool { return true })), "disk_full")
	expect.Equal(t, "a private one with room", check(db.NewHealth(database, func() bool { return false })), "database_unavailable")

	line.Set(link.Up)
	expect.Eventually(t, "it is well", func() bool { return health.Check(t.Context()) == nil })
	line.Set(link.Cut)
	expect.Equal(t, "a later outage", check(health), "database_unavailable")
}

func TestACheckOfHealthWritesToTheDisk(t *testing.T) {
	t.Parallel()
	address := dbtest.EmptyURL(t)
	database := openURL(t, address)
	expect.Equal(t, "error", errors.Join(db.NewHealth(database, nil).Check(t.Context()), database.Close()), nil)
	observer := openURL(t, address)
	expect.Eventually(t, "Postgres has counted the file", func() bool {
		found, _ := observer.Find(t.Context(), new(int), `SELECT 1 FROM pg_stat_database WHERE datname = current_database() AND temp_bytes >= 256 * 1024`)
		return found
	})
}

func TestAWaitForAConnectionIsNotTakenForSilence(t *testing.T) {
	t.Parallel()
	database := openURL(t, dbtest.EmptyURL(t))
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	expect.Contains(t, fault.From(database.Ping(late)).Detail, "no connection to the database came free")
}
