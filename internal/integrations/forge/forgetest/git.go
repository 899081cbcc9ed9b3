package forgetest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// A clone is where Writer makes commits.
type clone struct {
	sync.Mutex
	dir string
}

// Push commits a file on a branch, which starts from main if it is new, and returns the commit.
func (s *Site) Push(branch, file, content string) string {
	s.t.Helper()
	s.clone.Lock()
	defer s.clone.Unlock()
	s.fetch()
	start := "origin/" + branch
	if s.git("branch", "--remotes", "--list", start) == "" {
		start = "origin/main"
	}
	s.git("checkout", "--quiet", "--detach", start)
	path := filepath.Join(s.clone.dir, file)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		s.t.Fatal(err)
	}
	s.git("add", "--all")
	s.git("commit", "--quiet", "--message", "Write "+file)
	s.git("push", "--quiet", "origin", "HEAD:refs/heads/"+branch)
	return s.git("rev-parse", "HEAD")
}

// Git runs git in a clone that has just been fetched, and returns its output. So "show", "origin/main:README.md"
// reads a file, and "rev-parse", "origin/main" a branch's head.
func (s *Site) Git(args ...string) string {
	s.t.Helper()
	s.clone.Lock()
	defer s.clone.Unlock()
	s.fetch()
	return s.git(args...)
}

func (s *Site) fetch() {
	s.t.Helper()
	if s.clone.dir == "" {
		s.clone.dir = s.t.TempDir()
		s.git("clone", "--quiet", s.CloneURL, ".")
		return
	}
	s.git("fetch", "--quiet", "--prune")
}

func (s *Site) git(args ...string) string {
	s.t.Helper()
	out, err := git(s.clone.dir, args...)
	if err != nil {
		s.t.Fatal(err)
	}
	return out
}

func git(dir string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=writer", "-c", "user.email=writer@example.com", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0")
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w\n%s", strings.Join(args, " "), err, &complaint)
	}
	return strings.TrimSpace(string(out)), nil
}
