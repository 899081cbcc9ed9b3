package worktree

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/planboard-dev/planboard/internal/runner/clone"
	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/internal/runner/sandbox"
)

// This file has what differs when the worker is in a sandbox. Nothing that it wrote may then run outside, or lead the
// runner to another file. No process of the worker's is left by the time that the runner looks.

var errNeedsSandbox = errors.New("a sandboxed worker had the folder, and this runner has no --sandbox to read it in")

func (t *Tree) sandbox() *sandbox.Sandbox { return t.clone.Operator.Sandbox }

// Mounts returns what the worker's git needs outside the folder. A submodule's repository is inside the top one's.
func (t *Tree) Mounts() []sandbox.Mount {
	return append(t.borrowed(), sandbox.Write(t.WorkersGit))
}

func (t *Tree) borrowed() []sandbox.Mount {
	mounts := t.clone.Objects()
	for path, about := range t.Submodules {
		if !about.CheckedOut {
			continue
		}
		if inner, err := t.submoduleAt(path); err == nil {
			mounts = append(mounts, inner.borrowed()...)
		}
	}
	return mounts
}

// sandboxedSettings stand in for the clone's settings files, which a sandbox does not have.
func (t *Tree) sandboxedSettings() string {
	settings := t.clone.SandboxSettings
	if file := filepath.Join(t.record, "config.worktree"); exists(file) {
		own, _ := t.clone.Settings("--file", file) // without them, the worker's git only misses that the checkout is sparse
		settings += clone.HarmlessSettings(own)
	}
	return settings
}

// readable returns all that git may see while it reads one of the worker's repositories.
func (t *Tree) readable() (mounts []sandbox.Mount) {
	for _, folder := range []string{t.Dir, t.WorkersGit, t.record} {
		if isFolder(folder) {
			mounts = append(mounts, sandbox.Read(folder))
		}
	}
	return append(mounts, t.clone.Objects()...)
}

// asWorker reads one of the worker's repositories, with no more rights than the worker had.
func (t *Tree) asWorker(gitDir, dir string) git.Git {
	g := git.Git{Env: t.clone.Operator.WorkerEnv}
	if box := t.sandbox(); box != nil {
		g = git.Git{Env: sandbox.OfflineEnv(), Inside: box.Offline(t.readable()...)}
	}
	return g.At(gitDir, dir).With("GIT_NO_REPLACE_OBJECTS=1")
}

// fetchOptions have the sending side of a fetch from the worker run in the sandbox.
func (t *Tree) fetchOptions() []string {
	if t.sandbox() == nil {
		return nil
	}
	return []string{"--upload-pack=" + t.sandbox().OfflineScript(t.readable(), "env", "GIT_PROTOCOL=version=2", "git", "upload-pack")}
}

// checkReachable refuses a git folder that is reached through a link, which may lead to any repository.
func (t *Tree) checkReachable(gitDir string) error {
	existing := gitDir
	for !exists(existing) {
		existing = filepath.Dir(existing)
	}
	if t.Sandboxed && !isFolder(existing) {
		return fmt.Errorf("%s is no longer a plain folder", existing)
	}
	return nil
}

// removeLinks leaves none in a git folder for the runner to follow. It never reads a hook.
func (t *Tree) removeLinks(gitDir string) error {
	if err := t.checkReachable(gitDir); err != nil || !t.Sandboxed {
		return err
	}
	return sandbox.RemoveLinks(gitDir, func(path string) bool {
		target, _ := os.Readlink(path)
		isSharedKeys := filepath.Base(path) == "git-crypt" && target == filepath.Join(t.clone.Common, "git-crypt")
		return isSharedKeys || filepath.Dir(path) == filepath.Join(gitDir, "hooks")
	})
}

// pointersIn adds to some submodules all that an index points at. A worker can add such an entry, and make the
// repository later.
func (t *Tree) pointersIn(g git.Git, submodules []string) ([]string, error) {
	if !t.Sandboxed {
		return submodules, nil
	}
	entries, err := g.Index()
	for _, entry := range entries {
		if entry.IsSubmodule() && isFolder(t.folder(entry.Path)) {
			submodules = append(submodules, entry.Path)
		}
	}
	return submodules, err
}

// takeLargeFiles copies to the clone those that the worker's commits have stored. Each is filed by what it holds, so
// that none can pass for another.
func (t *Tree) takeLargeFiles() (err error) {
	if !t.Sandboxed {
		return nil
	}
	for _, first := range foldersIn(t.workers("lfs", "objects")) {
		for _, second := range foldersIn(first) {
			for _, file := range foldersIn(second) {
				if name := filepath.Base(file); len(name) == sha256Digits && !isFolder(file) && !exists(t.largeFile(name)) {
					err = errors.Join(err, t.takeLargeFile(file))
				}
			}
		}
	}
	return err
}

func (t *Tree) largeFile(id string) string {
	return filepath.Join(t.clone.LFSStorage(), "objects", id[:2], id[2:4], id)
}

func (t *Tree) takeLargeFile(path string) error {
	in, err := os.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	if err := os.MkdirAll(t.clone.LFSStorage(), 0o777); err != nil {
		return err
	}
	out, err := os.CreateTemp(t.clone.LFSStorage(), "planboard-")
	if err != nil {
		return err
	}
	defer os.Remove(out.Name())
	sum := sha256.New()
	_, err = io.Copy(io.MultiWriter(out, sum), in)
	if err := errors.Join(err, out.Close()); err != nil {
		return err
	}
	target := t.largeFile(hex.EncodeToString(sum.Sum(nil)))
	return errors.Join(os.MkdirAll(filepath.Dir(target), 0o777), os.Rename(out.Name(), target))
}

// disarm makes a folder that is kept for the operator safe to run git in. Its .git is then the clone's again.
func (t *Tree) disarm() error {
	if !t.Sandboxed {
		return nil
	}
	alternates := t.workers("objects", "info", "alternates")
	if err := errors.Join(sandbox.Disarm(t.Dir, nil), sandbox.Disarm(t.WorkersGit, nil)); err != nil {
		return err
	}
	return writeFile(alternates, filepath.Join(t.clone.Common, "objects")+"\n", 0o666)
}
