// Package git runs git, and reads what it prints.
package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/planboard-dev/planboard/internal/runner/process"
)

const (
	timeout = 10 * time.Minute
	// maxOutput holds the list of about two million files.
	maxOutput    = 256 << 20
	maxComplaint = 4 << 10
)

// ErrTooLong is the error of a command that printed more than there was room for.
var ErrTooLong = errors.New("it printed too much")

// always keeps a hook, a prompt or someone's preferences from stopping work being saved, or hiding any. It also
// keeps an index whole and in one file, so that it can be copied.
var always = []string{
	"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "core.ignoreStat=false",
	"rerere.enabled=false", "submodule.recurse=false", "core.splitIndex=false", "index.sparse=false",
}

// Git runs git in one folder.
type Git struct {
	Dir string
	Env []string
	// Inside is the command that runs git in a sandbox, or nil.
	Inside []string

	settings []string
	input    string
	room     int
}

// With returns a Git that also has these variables.
func (g Git) With(env ...string) Git {
	g.Env = slices.Concat(g.Env, env)
	return g
}

// Setting returns a Git that also has these settings, each as KEY=VALUE.
func (g Git) Setting(settings ...string) Git {
	g.settings = slices.Concat(g.settings, settings)
	return g
}

// Reading returns a Git whose commands get text on their standard input.
func (g Git) Reading(text string) Git {
	g.input = text
	return g
}

// UpTo returns a Git whose commands fail with ErrTooLong past so many bytes.
func (g Git) UpTo(bytes int) Git {
	g.room = bytes
	return g
}

// At returns a Git that acts on one repository and one folder, whatever that folder's .git says.
func (g Git) At(gitDir, workTree string) Git {
	g.Dir = workTree
	return g.With("GIT_DIR="+gitDir, "GIT_WORK_TREE="+workTree)
}

// WithIndex returns a Git that uses another file as its index.
func (g Git) WithIndex(file string) Git { return g.With("GIT_INDEX_FILE=" + file) }

// OutputContext returns what a command prints, even if it fails.
func (g Git) OutputContext(ctx context.Context, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd, complaint := g.command(ctx, args)
	out := &capped{room: cmp.Or(g.room, maxOutput)}
	cmd.Stdout = out
	if err := cmd.Run(); failed(cmd, err) {
		return out.kept.Bytes(), failure(args, complaint.kept.String(), out.kept.String(), err.Error())
	}
	if out.cut {
		return out.kept.Bytes(), fmt.Errorf("git %s: %w", args[0], ErrTooLong)
	}
	return out.kept.Bytes(), nil
}

// Stream has read take what a command prints as it comes, for output that may be too long to hold.
func (g Git) Stream(read func(out *bufio.Reader) error, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	cmd, complaint := g.command(ctx, args)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return failure(args, err.Error())
	}
	unread := read(bufio.NewReader(out))
	_, _ = io.Copy(io.Discard, out) // or it could wait for ever to print the rest
	if err := cmd.Wait(); failed(cmd, err) {
		return failure(args, complaint.kept.String(), err.Error())
	}
	if unread != nil {
		return failure(args, unread.Error())
	}
	return nil
}

func (g Git) command(ctx context.Context, args []string) (_ *exec.Cmd, complaint *capped) {
	var options []string
	for _, setting := range slices.Concat(always, g.settings) {
		options = append(options, "-c", setting)
	}
	words := slices.Concat(g.Inside, []string{"git"}, options, args)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	process.Detach(cmd)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that it removes its lock files
	cmd.Dir, cmd.Env, cmd.WaitDelay = g.Dir, g.With("GIT_TERMINAL_PROMPT=0").Env, time.Second
	complaint = &capped{room: maxComplaint}
	cmd.Stderr = complaint
	if g.input != "" {
		cmd.Stdin = strings.NewReader(g.input)
	}
	return cmd, complaint
}

// failed passes over an ssh that stays behind to share its connection, and so keeps the pipes open.
func failed(cmd *exec.Cmd, err error) bool {
	return err != nil && (cmd.ProcessState == nil || !cmd.ProcessState.Success())
}

// failure gives the first of some accounts that is not empty.
func failure(args []string, accounts ...string) error {
	return fmt.Errorf("git %s: %.2000s", args[0], strings.TrimSpace(cmp.Or(accounts...)))
}

// Output is for a command that no caller's context may end: stopping half way could lose work.
func (g Git) Output(args ...string) ([]byte, error) {
	return g.OutputContext(context.Background(), args...)
}

// Line is Output without the space around it.
func (g Git) Line(args ...string) (string, error) {
	out, err := g.Output(args...)
	return strings.TrimSpace(string(out)), err
}

// Words returns the ids or names that a command lists.
func (g Git) Words(args ...string) ([]string, error) {
	out, err := g.Output(args...)
	return strings.Fields(string(out)), err
}

// Records returns what a command lists with -z.
func (g Git) Records(args ...string) ([]string, error) {
	out, err := g.Output(args...)
	records := strings.Split(string(out), "\x00")
	return records[:len(records)-1], err
}

// Run is for a command whose output does not matter.
func (g Git) Run(args ...string) error {
	_, err := g.Output(args...)
	return err
}

// capped drops what is written past its room.
type capped struct {
	kept bytes.Buffer
	room int
	cut  bool
}

func (c *capped) Write(data []byte) (int, error) {
	fits := min(len(data), c.room-c.kept.Len())
	c.kept.Write(data[:fits])
	c.cut = c.cut || fits < len(data)
	return len(data), nil
}
