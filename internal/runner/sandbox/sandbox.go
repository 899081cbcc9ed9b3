// Package sandbox runs a worker's commands under bubblewrap, where they see few files, no other process, and no network.
//
// A sandbox starts empty, and has only what is mounted in it. Its first program, package entry, listens on the
// sandbox's own loopback, hands those listeners to the runner over a Unix socket, and starts the command. The runner
// serves them with a proxy, which is the only way out.
package sandbox

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/say"
)

// Policy is what the operator allows every run.
type Policy struct {
	// Program is this binary.
	Program string
	// Board is the server's address.
	Board string
	Hosts []Host
	// Readable are the files and folders that it may read, besides the system's and the tools on PATH.
	Readable []string
	// Secret folders are never shown. Private ones are not either, but for the parts that Readable names.
	Secret, Private []string
}

// Sandbox starts commands under one Policy.
type Sandbox struct {
	policy Policy
	board  *url.URL
	bwrap  string
	home   string  // the operator's
	fixed  []Mount // the same in every run
	tools  []Mount // as they were at the start
}

// Unavailable says why this machine can have no sandbox, and what to do about it.
type Unavailable struct{ Reason, Fix string }

func (u *Unavailable) Error() string { return u.Reason + "; " + u.Fix }

// New returns a Sandbox once it has run a command in one. Its error may be an *Unavailable.
func New(ctx context.Context, policy Policy) (_ *Sandbox, err error) {
	s := &Sandbox{policy: policy}
	if s.bwrap, err = findBubblewrap(runtime.GOOS); err != nil {
		return nil, err
	}
	if s.board, err = url.Parse(policy.Board); err != nil {
		return nil, err
	}
	if home, err := os.UserHomeDir(); err == nil {
		s.home = realPath(home)
	}
	s.policy.Secret, s.policy.Private = realPaths(policy.Secret), realPaths(policy.Private)
	if s.fixed, err = s.fixedMounts(); err != nil {
		return nil, err
	}
	s.tools = s.findTools()
	trial := append(s.Offline(), "/bin/sh", "-c", ":")
	if out, err := exec.CommandContext(ctx, trial[0], trial[1:]...).CombinedOutput(); err != nil {
		return nil, explain(fmt.Sprintf("%v: %s", err, bytes.TrimSpace(out)), kernelSetting)
	}
	return s, nil
}

// Works reports whether this machine can have a sandbox.
func Works(ctx context.Context) bool {
	_, err := New(ctx, Policy{})
	return err == nil
}

func findBubblewrap(system string) (string, error) {
	switch system {
	case "linux":
	case "windows":
		return "", &Unavailable{"there is no sandbox on Windows", "run the runner in WSL 2 with bubblewrap, or in a container"}
	case "darwin":
		return "", &Unavailable{"there is no sandbox on macOS", "run the runner in a Linux virtual machine, such as Lima's, or in a container"}
	default:
		return "", &Unavailable{"there is no sandbox on " + system, "run the runner in a Linux virtual machine"}
	}
	path, err := exec.LookPath("bwrap")
	if err != nil {
		return "", &Unavailable{"bwrap is not on PATH", "install the package bubblewrap, as with `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`"}
	}
	return path, nil
}

func kernelSetting(name string) string {
	value, _ := os.ReadFile("/proc/sys/" + strings.ReplaceAll(name, ".", "/"))
	return strings.TrimSpace(string(value))
}

// explain finds the setting that keeps bubblewrap from starting.
func explain(complaint string, setting func(name string) string) *Unavailable {
	fix := "allow user namespaces and a new /proc, which a container or a service's own restrictions may forbid"
	switch {
	case setting("user.max_user_namespaces") == "0":
		fix = "turn user namespaces on, with `sudo sysctl user.max_user_namespaces=15000`"
	case setting("kernel.unprivileged_userns_clone") == "0":
		fix = "turn user namespaces on, with `sudo sysctl kernel.unprivileged_userns_clone=1`"
	case setting("kernel.apparmor_restrict_unprivileged_userns") == "1":
		fix = "give bwrap an AppArmor profile that has the rule `userns,`, or run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`"
	}
	return &Unavailable{fmt.Sprintf("bwrap cannot make a sandbox here (%.300s)", complaint), fix}
}

const nobody = "65534"

// command returns the words that go before a command. The runner gives every command a session of its own and no
// terminal, so there is none to type into.
func (s *Sandbox) command(mounts ...[]Mount) []string {
	isolated := []string{s.bwrap, "--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"}
	if os.Geteuid() == 0 { // root with no capabilities cannot make a namespace, as Codex does for each command
		isolated = append(isolated, "--uid", nobody, "--gid", nobody)
	}
	return append(isolated, layOut(slices.Concat(s.fixed, s.hiddenMounts(), slices.Concat(mounts...)))...)
}

// Offline returns the words that go before a command which is to have no network and no home. It starts in the
// caller's folder, if that is mounted. Give it OfflineEnv.
func (s *Sandbox) Offline(mounts ...Mount) []string {
	return append(s.command(s.tools, mounts), "--die-with-parent", "--")
}

// OfflineEnv returns variables that hold no secret.
func OfflineEnv() []string { return []string{"PATH=" + SafePath(), "HOME=/tmp"} }

// OfflineScript returns an offline command for a shell, whatever variables that shell has.
func (s *Sandbox) OfflineScript(mounts []Mount, command ...string) string {
	words := slices.Concat([]string{"/usr/bin/env", "-i"}, OfflineEnv(), s.Offline(mounts...), command)
	for i, word := range words {
		words[i] = say.ShellWord(word)
	}
	return strings.Join(words, " ")
}

// SafePath returns PATH without its relative folders, which would lead into a workspace.
func SafePath() string { return strings.Join(pathFolders(), string(os.PathListSeparator)) }

func pathFolders() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
}

// CheckWorkspace refuses a folder through which a worker would reach what the sandbox keeps from it. root is the
// folder that the operator has given to cards.
func (s *Sandbox) CheckWorkspace(root, dir string) error {
	refuse := func(why, what string) error {
		return fmt.Errorf("a sandboxed worker cannot have %s, since it %s %s; give the card another folder", dir, why, what)
	}
	if s.home != "" && Within(dir, s.home) {
		return refuse("holds your home folder,", s.home)
	}
	if inHome, _ := filepath.Rel(s.home, dir); Within(root, s.home) && Within(s.home, dir) && strings.HasPrefix(inHome, ".") {
		return refuse("is among the settings in", s.home)
	}
	for _, secret := range s.policy.Secret {
		if Within(dir, secret) || Within(secret, dir) {
			return refuse("overlaps planboard's own files in", secret)
		}
	}
	for _, tool := range s.tools {
		if Within(tool.Path, dir) {
			return refuse("is among the tools in", tool.Path)
		}
	}
	for _, folder := range pathFolders() {
		resolved := realPath(folder)
		isInside, isPlain := Within(dir, folder) || Within(dir, resolved), exists(resolved) && resolved == filepath.Clean(folder)
		if resolved == dir || isInside && !isPlain {
			return refuse("could write a folder that is on your PATH,", folder)
		}
	}
	return nil
}

// protectPath makes the folders of PATH that are in a workspace read-only. The runner looks there for git.
func protectPath(workspace string) (mounts []Mount) {
	for _, folder := range pathFolders() {
		if Within(workspace, folder) {
			mounts = append(mounts, Read(filepath.Clean(folder)))
		}
	}
	return mounts
}
