//go:build unix

package embedded

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

// abandon starts a server in another process, writes a note, and kills that process but not its Postgres.
func abandon(t *testing.T) (folder, pidFile) {
	t.Helper()
	dir := seeded(t)
	planboard, started := startOwner(t, string(dir))
	writeNote(t, started())
	check(t, planboard.Process.Kill())
	_ = planboard.Wait()
	return dir, dir.readPIDFile()
}

// reusePID makes a lock file of Postgres name another process.
func reusePID(t *testing.T, path string, pid int) {
	t.Helper()
	_, rest, _ := strings.Cut(string(must(os.ReadFile(path))), "\n")
	check(t, os.WriteFile(path, []byte(strconv.Itoa(pid)+"\n"+rest), 0o600))
}

// bystander starts a process as Postgres's user, so that Postgres itself would take it for a live server.
func bystander(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := seedServer(t).account.command(t.Context(), program, args...)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	return cmd
}

func TestAnOrphanIsReplaced(t *testing.T) {
	t.Parallel()
	dir, orphan := abandon(t)
	expectNote(t, run(t, dir).URL())
	if orphan.running(t.Context()) || !missing(string(orphan.socket)) {
		t.Error("the orphan or its socket is left")
	}
}

func TestAnOrphanWithNoSocketIsReplaced(t *testing.T) {
	t.Parallel()
	dir, orphan := abandon(t)
	orphan.socket.remove()
	expectNote(t, run(t, dir).URL())
}

func TestCommittedWorkSurvivesKillingBoth(t *testing.T) {
	t.Parallel()
	dir, orphan := abandon(t)
	check(t, syscall.Kill(orphan.pid, syscall.SIGKILL))
	expectNote(t, run(t, dir).URL())
	if !missing(string(orphan.socket)) {
		t.Error("the old socket is left")
	}
}

func TestAZombieDoesNotBlockTheStart(t *testing.T) {
	t.Parallel()
	dir, orphan := abandon(t)
	check(t, syscall.Kill(orphan.pid, syscall.SIGKILL))
	reusePID(t, dir.pidFile(), bystander(t, "true").Process.Pid) // not reaped until the test ends
	expectNote(t, run(t, dir).URL())
}

func TestAReusedPIDIsNeverSignalled(t *testing.T) {
	t.Parallel()
	dir, orphan := abandon(t)
	check(t, syscall.Kill(orphan.pid, syscall.SIGKILL))
	// Holding the lock, as a slow child of the dead Postgres would, makes the start look for someone to stop.
	straggler := exec.Command("sleep", "1")
	inUse := must(os.Open(dir.path("postgres.inuse")))
	check(t, syscall.Flock(int(inUse.Fd()), syscall.LOCK_EX))
	straggler.ExtraFiles = []*os.File{inUse}
	check(t, straggler.Start())
	check(t, inUse.Close())
	innocent := bystander(t, "sleep", "600")
	reusePID(t, dir.pidFile(), innocent.Process.Pid)

	expectNote(t, run(t, dir).URL())
	check(t, straggler.Wait())
	check(t, innocent.Process.Kill())
	if err := innocent.Wait(); err == nil || err.Error() != "signal: killed" {
		t.Errorf("something else ended the bystander: %v", err)
	}
}

func TestAnEmptyPIDFileDoesNotBlockTheStart(t *testing.T) {
	t.Parallel()
	dir := seeded(t)
	check(t, os.WriteFile(dir.pidFile(), nil, 0o600))
	expectAnswer(t, run(t, dir).URL(), "SELECT 1", "1")
}

func TestACopyOfALiveFolderLeavesTheOriginalRunning(t *testing.T) {
	t.Parallel()
	original, duplicate := run(t, seeded(t)), seeded(t)
	before := original.folder.readPIDFile()
	check(t, os.WriteFile(duplicate.pidFile(), must(os.ReadFile(original.folder.pidFile())), 0o600))
	expectAnswer(t, run(t, duplicate).URL(), "SELECT 1", "1")
	expectAnswer(t, original.URL(), "SELECT 1", "1")
	if original.folder.readPIDFile() != before {
		t.Error("the original was restarted")
	}
}

func TestAPostgresStartedByHandIsLeftRunning(t *testing.T) {
	t.Parallel()
	seed := seedServer(t)
	dir := folder(openDir(t))
	check(t, os.CopyFS(dir.cluster(), os.DirFS(seed.folder.cluster())))
	check(t, seed.account.take(dir.cluster()))
	sockets := filepath.Join(scratch, "by-hand")
	check(t, socketDir(sockets).ensure(seed.account))
	bystander(t, filepath.Join(seed.BinDir(), "postgres"), "-D", dir.cluster(), "-k", sockets, "-p", port, "-h", "")
	expect.Eventually(t, "it is ready", func() bool { return dir.readPIDFile().ready })

	refuse(t, Options{Dir: string(dir)}, installedOnly(), `"postmaster.pid" already exists`)
	expectAnswer(t, socketDir(sockets).url(), "SELECT 1", "1")
}

func TestAKillDuringTheFirstStartDoesNotBlockTheNext(t *testing.T) {
	t.Parallel()
	dir := folder(closedDir(t))
	planboard, _ := startOwner(t, string(dir))
	expect.Eventually(t, "initdb is at work", func() bool { return !missing(filepath.Join(dir.draft(), "PG_VERSION")) })
	check(t, planboard.Process.Kill())
	_ = planboard.Wait()

	expectAnswer(t, run(t, dir).URL(), "SELECT current_database()", "planboard")
	if !missing(dir.draft()) {
		t.Error("the unfinished cluster is left")
	}
}
