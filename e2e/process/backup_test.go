package process_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pressly/goose/v3"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/db/embedded"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// exits runs the binary to its end, and returns what it printed.
func (m machine) exits(wantCode int, args ...string) string {
	m.t.Helper()
	cmd := m.command(m.binary, args...)
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != wantCode {
		m.t.Fatalf("%v: %v: %s", args, cmd.ProcessState, out)
	}
	return string(out)
}

func TestABackupGoesFromThePrivatePostgresToAnother(t *testing.T) {
	m := newMachine(t)
	private := m.serve("--backup-keep", "1")
	task := private.admin.Task(private.admin.Plan("kept").ID, "Paint the door", "")
	m.exits(0, "backup", "board.dump")
	m.exits(4, "restore", "board.dump")
	m.exits(0, "restore", "board.dump", "--force")
	expect.Eventually(t, "there is a nightly backup", func() bool {
		found, _ := filepath.Glob(m.dataFile("backups", "nightly-*.dump"))
		return len(found) == 1
	})
	_, _ = private.Process.Signal(syscall.SIGTERM), private.wait()

	outside := dbtest.EmptyURL(t)
	m.exits(0, "restore", "board.dump", "--database-url", outside)
	if got := m.serve("--database-url", outside).admin.Get(task.ID); got.Title != task.Title {
		t.Fatalf("got %+v", got)
	}
}

// leaveOlderDatabase gives the machine a private Postgres with one plan, as an earlier planboard would have left it.
func (m machine) leaveOlderDatabase(version int) {
	m.t.Helper()
	postgres, err := embedded.Start(m.t.Context(), embedded.Options{Dir: m.dataFile()})
	if err != nil {
		m.t.Fatal(err)
	}
	pool, err := sql.Open("postgres", postgres.URL())
	var migrations *goose.Provider
	if err == nil {
		migrations, err = goose.NewProvider(goose.DialectPostgres, pool, os.DirFS("../../db/migrations"), goose.WithTableName("planboard_migrations"))
	}
	if err == nil {
		_, err = migrations.UpTo(m.t.Context(), 1)
	}
	if err == nil {
		_, err = pool.ExecContext(m.t.Context(), `INSERT INTO plans (id, name, description, columns, created_at, updated_at)
			VALUES ('aaaaaaaaaaaa', 'kept', '', '[{"id": "bbbbbbbbbbbb", "name": "todo", "kind": "ready"}]', now(), now())`)
	}
	if err == nil {
		_, err = migrations.UpTo(m.t.Context(), int64(version))
		err = errors.Join(err, pool.Close())
	}
	if err := errors.Join(err, postgres.Stop()); err != nil {
		m.t.Fatal(err)
	}
}

func TestThePrivatePostgresIsBackedUpBeforeItIsMigrated(t *testing.T) {
	m, older := newMachine(t), db.KnownSchema().Version-1
	m.leaveOlderDatabase(older)
	if out := m.exits(1, "serve", "--backup-dir", filepath.Join(m.binary, "no folder")); !strings.Contains(out, "was not upgraded") {
		t.Fatalf("with nowhere to put the backup: %s", out)
	}

	// The file's name shows that the first start migrated nothing.
	upgraded, dump := m.serve(), m.dataFile("backups", fmt.Sprintf("before-upgrade-from-schema-%d.dump", older))
	upgraded.admin.Plan("later")
	m.exits(0, "restore", dump, "--force")
	_, _ = upgraded.Process.Signal(syscall.SIGTERM), upgraded.wait()
	if plans := webtest.All[wire.Plan](m.serve().admin, "/plans"); len(plans) != 1 || plans[0].Name != "kept" {
		t.Fatalf("the backup held %+v", plans)
	}
}
