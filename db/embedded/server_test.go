//go:build unix

package embedded

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestAFirstStartMakesADurablePrivateDatabase(t *testing.T) {
	t.Parallel()
	parent := closedDir(t)
	dir := filepath.Join(parent, "share", "planboard")
	var progress strings.Builder
	s := runWith(t, Options{Dir: dir, Progress: &progress}, installedOnly())

	for statement, want := range map[string]string{
		"SELECT current_database()": "planboard",
		"SHOW listen_addresses":     "",
		"SHOW fsync":                "on",
		"SHOW synchronous_commit":   "on",
		"SHOW server_encoding":      "UTF8",
		"SELECT lower('ÉCOLE Ж')":   "école ж",
	} {
		expectAnswer(t, s.URL(), statement, want)
	}
	for _, path := range []string{parent, dir, s.folder.cluster(), string(s.folder.log()), string(s.socket)} {
		if mode := must(os.Stat(path)).Mode(); mode&0o077 != 0 {
			t.Errorf("%s is open to others: %v", path, mode)
		}
	}
	if uid, _ := owner(must(os.Stat(s.folder.pidFile()))); uid == 0 {
		t.Error("Postgres runs as root")
	}
	if !strings.Contains(progress.String(), dir) {
		t.Errorf("the progress does not name the folder: %q", &progress)
	}
	out, err := exec.Command(filepath.Join(s.BinDir(), "psql"), "-XAtc", "SELECT current_user", s.URL()).CombinedOutput()
	if string(out) != "planboard\n" {
		t.Errorf("psql: %s, %v", out, err)
	}
}

func TestStopDisconnectsClientsAndKeepsTheData(t *testing.T) {
	t.Parallel()
	dir := seeded(t)
	ctx, cancel := context.WithCancel(t.Context())
	s, err := start(ctx, Options{Dir: string(dir)}, installedOnly())
	check(t, err)
	cancel() // it bounds only the start
	writeNote(t, s.URL())
	go func() { _, _ = query(s.URL(), "SELECT pg_sleep(600)") }()
	expect.Eventually(t, "the client is busy", func() bool {
		_, err := query(s.URL(), "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
		return err == nil
	})

	check(t, s.Stop())
	check(t, s.Stop())
	if !missing(string(s.socket)) || !missing(dir.pidFile()) {
		t.Error("the socket or postmaster.pid is left")
	}
	expectNote(t, run(t, dir).URL())
}

func TestTheDataFolderMayBeDeepOddAndRelative(t *testing.T) {
	for name, parent := range map[string]string{"closed": closedDir(t), "open": openDir(t)} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(parent)
			dir := filepath.Join(strings.Repeat("deep/", 40), `a b,c 'd' "é" $ж %20\`)
			check(t, os.MkdirAll(dir, 0o755))
			t.Setenv("TMPDIR", filepath.Join(parent, dir))
			s := run(t, folder(dir))
			t.Chdir("/")
			writeNote(t, s.URL())
			expectNote(t, s.URL())
		})
	}
}

func TestPGVariablesHaveNoEffect(t *testing.T) {
	dir := seeded(t)
	for name, value := range map[string]string{
		"PGDATA": t.TempDir(), "PGHOST": t.TempDir(), "PGPORT": "1", "PGUSER": "other", "PGDATABASE": "other",
		"PGOPTIONS": "-c synchronous_commit=off", "PGSERVICE": "other", "PGGSSENCMODE": "require",
	} {
		t.Setenv(name, value)
	}
	expectAnswer(t, run(t, dir).URL(), "SELECT current_database() || current_setting('synchronous_commit')", "planboardon")
}

func TestASecondServerOnTheFolderIsRefused(t *testing.T) {
	t.Parallel()
	dir := seeded(t)
	_, started := startOwner(t, string(dir))
	url := started()
	refuse(t, Options{Dir: string(dir)}, installedOnly(), "another planboard", string(dir))
	expectAnswer(t, url, "SELECT 1", "1")
}

func TestCtrlCDoesNotReachPostgres(t *testing.T) {
	t.Parallel()
	dir := seeded(t)
	planboard, started := startOwner(t, string(dir))
	url := started()
	check(t, syscall.Kill(-planboard.Process.Pid, syscall.SIGINT))
	if pid := dir.readPIDFile().pid; must(syscall.Getpgid(pid)) != pid {
		t.Error("Postgres does not lead its own process group")
	}
	expectAnswer(t, url, "SELECT 1", "1")
}

func TestAFailedStartGivesTheCauseAndReleasesTheFolder(t *testing.T) {
	t.Parallel()
	dir := seeded(t)
	settings := filepath.Join(dir.cluster(), "postgresql.auto.conf")
	for setting, phrase := range map[string]string{
		"no_such_setting = 1":           `unrecognized configuration parameter "no_such_setting"`,
		"shared_preload_libraries = no": `could not access file "no"`,
	} {
		check(t, os.WriteFile(settings, []byte(setting), 0o600))
		refuse(t, Options{Dir: string(dir)}, installedOnly(), phrase, "postgres.log")
	}
	check(t, os.WriteFile(settings, []byte("fsync = off"), 0o600))
	expectAnswer(t, run(t, dir).URL(), "SHOW fsync", "on")
}

func TestFilesThatAreNoClusterAreLeftAlone(t *testing.T) {
	t.Parallel()
	dir := folder(closedDir(t))
	precious := filepath.Join(dir.cluster(), "base")
	check(t, os.MkdirAll(precious, 0o700))
	refuse(t, Options{Dir: string(dir)}, installedOnly(), "PG_VERSION", "move it aside")
	if missing(precious) {
		t.Error("the files are gone")
	}
}

func TestACancelledFirstStartLeavesNoCluster(t *testing.T) {
	t.Parallel()
	dir := folder(closedDir(t))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error, 1)
	go func() {
		_, err := start(ctx, Options{Dir: string(dir)}, installedOnly())
		result <- err
	}()
	expect.Eventually(t, "initdb is at work", func() bool { return !missing(filepath.Join(dir.draft(), "PG_VERSION")) })
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if !missing(dir.cluster()) {
		t.Error("half a cluster is left")
	}
}

func TestAMachineWithNoUTF8LocaleStillGetsUTF8(t *testing.T) {
	t.Parallel()
	initdb := `case "$*" in *.UTF-8*) echo 'initdb: error: invalid locale name' >&2; exit 1;; esac; ` + runReal(t, "initdb")
	from := installedOnly()
	from.dirs = []string{writeBinaries(t, openDir(t), runReal(t, "postgres"), initdb)}
	expectAnswer(t, runWith(t, Options{Dir: closedDir(t)}, from).URL(), "SHOW server_encoding", "UTF8")
}
