package backup_test

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/portability/backup"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func TestOnlyAWholeFileGetsItsName(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := filepath.Join(dir, "board.dump")
	write := func(text string, failure error) error {
		return backup.WriteWhole(path, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return errors.Join(err, failure)
		})
	}
	expect.Equal(t, "error", write("whole", nil), nil)
	expect.Equal(t, "the failure comes back", errors.Is(write("half", io.ErrUnexpectedEOF), io.ErrUnexpectedEOF), true)

	expect.Equal(t, "the file", string(apptest.Try(os.ReadFile(path)).OK(t)), "whole")
	expect.Equal(t, "its mode", apptest.Try(os.Stat(path)).OK(t).Mode().Perm(), 0o600)
	expect.Equal(t, "files", len(apptest.Try(os.ReadDir(dir)).OK(t)), 1)
	expect.Contains(t, fmt.Sprint(backup.CheckFile(path)), "is not a backup")
}

func TestARestoreGivesWayToWorkThatItWouldDeadlockWith(t *testing.T) {
	t.Parallel()
	database, file := backup.Database{URL: dbtest.URL(t)}, filepath.Join(t.TempDir(), "board.dump")
	expect.Equal(t, "error", database.Take(t.Context(), file), nil)
	pool, err := sql.Open("postgres", database.URL)
	expect.Equal(t, "error", err, nil)
	defer pool.Close()
	work, err := pool.BeginTx(t.Context(), nil)
	expect.Equal(t, "error", err, nil)
	_, err = work.ExecContext(t.Context(), `SELECT FROM webhooks`)
	expect.Equal(t, "error", err, nil)

	restored := make(chan error, 1)
	go func() { restored <- database.Restore(t.Context(), file, false) }()
	for waits := false; !waits; time.Sleep(10 * time.Millisecond) {
		expect.Equal(t, "error", pool.QueryRowContext(t.Context(), `
			SELECT EXISTS (SELECT FROM pg_locks l JOIN pg_database d ON d.oid = l.database WHERE datname = current_database() AND NOT granted)`).Scan(&waits), nil)
		expect.Equal(t, "restores that ended while a table was in use", len(restored), 0)
	}
	_, err = work.ExecContext(t.Context(), `SELECT FROM plans`)
	expect.Equal(t, "the work's error", errors.Join(err, work.Commit()), nil)
	expect.Equal(t, "the restore's error", <-restored, nil)
}

func TestNightlyBackupsKeepTheNewest(t *testing.T) {
	t.Parallel()
	database, dir := backup.Database{URL: dbtest.URL(t)}, t.TempDir()
	for _, name := range []string{"mine.dump", "nightly-2027-01-01.dump", "nightly-2027-01-02.dump"} {
		expect.Equal(t, "error", os.WriteFile(filepath.Join(dir, name), nil, 0o600), nil)
	}
	for hour, takes := range []bool{2: false, 3: true, 4: false} {
		path, err := database.Tonight(t.Context(), dir, 2, time.Date(2027, 1, 3, hour, 0, 0, 0, time.UTC))
		expect.Equal(t, "error", err, nil)
		expect.Equal(t, "it took one", path != "", takes)
	}
	left, _ := filepath.Glob(dir + "/*")
	expect.Equal(t, "files", strings.ReplaceAll(strings.Join(left, " "), dir+"/", ""), "mine.dump nightly-2027-01-02.dump nightly-2027-01-03.dump")
}

func TestADatabaseIsBackedUpOnlyIfAMigrationIsDue(t *testing.T) {
	w := apptest.New(t)
	for _, due := range []bool{false, true} {
		path, err := backup.Database{URL: w.DatabaseURL}.BeforeMigrating(t.Context(), t.TempDir())
		expect.Equal(t, "error", err, nil)
		_, err = os.Stat(path)
		expect.Equal(t, "there is a backup", err == nil, due)
		w.SQL(`DELETE FROM planboard_migrations WHERE version_id = (SELECT max(version_id) FROM planboard_migrations)`)
	}
}
