//go:build unix

package embedded

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func awaitRestart(t *testing.T, s *Server, before pidFile) {
	t.Helper()
	expect.Eventually(t, "Postgres is back", func() bool {
		now := s.folder.readPIDFile()
		return now.ready && now.pid != before.pid
	})
}

// breakAndKill kills Postgres, and waits for a restart to fail. It returns the file that is in the way.
func breakAndKill(t *testing.T, s *Server) string {
	t.Helper()
	settings := filepath.Join(s.folder.cluster(), "postgresql.auto.conf")
	check(t, os.WriteFile(settings, []byte("no_such_setting = 1"), 0o600))
	check(t, syscall.Kill(s.folder.readPIDFile().pid, syscall.SIGKILL))
	expect.Eventually(t, "a restart fails", func() bool { return strings.Contains(s.folder.log().since(0), "no_such_setting") })
	return settings
}

func TestADeadPostgresComesBackOnTheSameURL(t *testing.T) {
	t.Parallel()
	s := run(t, seeded(t))
	url, before := s.URL(), s.folder.readPIDFile()
	writeNote(t, url)
	check(t, os.Truncate(breakAndKill(t, s), 0))
	awaitRestart(t, s, before)
	expectNote(t, url)
}

func TestStopEndsTheRetries(t *testing.T) {
	t.Parallel()
	s := run(t, seeded(t))
	breakAndKill(t, s)
	check(t, s.Stop())
}

func TestADeletedSocketComesBack(t *testing.T) {
	t.Parallel()
	s := run(t, seeded(t))
	before := s.folder.readPIDFile()
	s.socket.remove()
	awaitRestart(t, s, before)
	expectAnswer(t, s.URL(), "SELECT 1", "1")
}

func TestTheLogStaysBounded(t *testing.T) {
	t.Parallel()
	s := run(t, seeded(t))
	log, older := s.folder.log(), s.folder.log()+".1"
	_, _ = query(s.URL(), "SELECT repeat('x', 5000000)::int") // the error quotes the value
	expect.Eventually(t, "the log is trimmed", func() bool { return older.size() > 0 && log.size() < maxLogSize })
	if older.size() > maxLogSize {
		t.Errorf("the older log has %d bytes", older.size())
	}
	_, _ = query(s.URL(), "SELECT still_logging")
	if !strings.Contains(log.since(0), "still_logging") {
		t.Error("Postgres no longer writes to the log")
	}
}
