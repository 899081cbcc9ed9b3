package db_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/dbtest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func exec(t *testing.T, url, statement string) {
	t.Helper()
	database, err := db.Open(t.Context(), url)
	if err == nil {
		err = errors.Join(database.Exec(t.Context(), statement), database.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestTwelveServersCanMigrateAtOnce(t *testing.T) {
	t.Parallel()
	url := dbtest.EmptyURL(t)
	var starting sync.WaitGroup
	for range 12 {
		starting.Go(func() {
			if err := db.Migrate(t.Context(), url); err != nil {
				t.Error(err)
			}
		})
	}
	starting.Wait()
	exec(t, url, `SELECT FROM plans`)
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	url := dbtest.URL(t)
	exec(t, url, `INSERT INTO planboard_migrations (version_id, is_applied) VALUES (9999, true)`)
	if err := db.Migrate(t.Context(), url); err == nil || !strings.Contains(err.Error(), "version 9999, newer than this planboard's") {
		t.Fatalf("got %v", err)
	}
}

func TestAnOlderPostgresIsRefused(t *testing.T) {
	t.Parallel()
	url := dbtest.EmptyURL(t)
	// This comes first on the path below, so that the Postgres at hand gives an old one's answer.
	exec(t, url, `CREATE FUNCTION current_setting(text) RETURNS text LANGUAGE sql
		RETURN CASE $1 WHEN 'server_version_num' THEN '130023' ELSE pg_catalog.current_setting($1) END`)
	err := db.Migrate(t.Context(), url+"&search_path=public,pg_catalog")
	if err == nil || !strings.Contains(err.Error(), "is on Postgres 13, and planboard needs 14 or newer") {
		t.Fatalf("got %v", err)
	}
}
