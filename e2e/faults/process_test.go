package faults_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// patience bounds every wait, and is long enough for a busy machine.
const patience = 2 * time.Minute

// program finds one that systems keep off an ordinary user's PATH.
func program(t *testing.T, name string) string {
	t.Helper()
	for _, candidate := range []string{name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	t.Fatalf("%s is not installed; scripts/test and scripts/faults install what they need", name)
	return ""
}

// shortDir returns a folder whose path is short enough for a socket, and open to the user that a daemon becomes.
func shortDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "faults-") //nolint:usetesting // t.TempDir is long, and private
	if err == nil {
		t.Cleanup(func() { _ = os.RemoveAll(dir) })
		err = os.Chmod(dir, 0o777)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// process is a child, which is killed when the test ends.
type process struct {
	*exec.Cmd
	out  *bufio.Scanner
	wait func() error
}

func spawn(t *testing.T, log io.Writer, env []string, name string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.Command(name, args...)}
	p.Env, p.Stderr, p.WaitDelay = append([]string{"PATH=" + os.Getenv("PATH")}, env...), log, time.Second
	out, err := p.StdoutPipe()
	if err == nil {
		err = p.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	p.out, p.wait = bufio.NewScanner(out), sync.OnceValue(p.Wait)
	t.Cleanup(func() { p.end(syscall.SIGKILL) })
	return p
}

// after returns what follows a phrase in the process's output, or "" if that ends first. It drops the rest.
func (p *process) after(phrase string) (rest string) {
	for found := false; !found && p.out.Scan(); {
		_, rest, found = strings.Cut(p.out.Text(), phrase)
	}
	go p.dropOutput()
	return rest
}

func (p *process) dropOutput() {
	for p.out.Scan() { // read only so that the process never waits to print
	}
}

func (p *process) end(signal os.Signal) {
	_, _ = p.Process.Signal(signal), p.wait()
}

// logFile returns a file for children's errors, whose end is shown if the test fails.
func logFile(t *testing.T) *os.File {
	t.Helper()
	log, err := os.OpenFile(filepath.Join(t.TempDir(), "log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = log.Close()
		if text, _ := os.ReadFile(log.Name()); t.Failed() {
			t.Logf("the processes' log ends:\n%s", text[max(0, len(text)-6000):])
		}
	})
	return log
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
