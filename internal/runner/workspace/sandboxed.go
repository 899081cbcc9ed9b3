package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/planboard-dev/planboard/internal/runner/sandbox"
)

// exposure is a folder that a sandboxed worker can write. One under the root is on disk until its repositories are
// disarmed, so that the runner opens none that a worker has made, even after it was killed.
type exposure struct {
	Dir string
	// Protected are the repositories that were there before, which the worker can only read.
	Protected []string
	// Worktree means that saving and removing it is what ends the exposure.
	Worktree bool
}

func (s *Site) exposureFile(dir string) string {
	return s.own("exposed", fmt.Sprintf("%x.json", sha256.Sum256([]byte(dir))))
}

func (s *Site) exposures() (all []exposure) {
	entries, _ := os.ReadDir(s.own("exposed"))
	for _, entry := range entries {
		var e exposure
		if content, _ := os.ReadFile(s.own("exposed", entry.Name())); json.Unmarshal(content, &e) == nil {
			all = append(all, e)
		}
	}
	return all
}

// Expose is called once, before a sandbox gets the workspace. spare is a folder of the runner's own.
func (s *Site) Expose(w *Workspace, spare Folder) (err error) {
	e := exposure{Dir: w.Dir, Worktree: w.tree != nil}
	if !e.Worktree {
		if err := s.endExposureLeftAt(w.Dir); err != nil {
			return err
		}
		if e.Protected, w.protected, err = sandbox.Protect(w.Dir, string(spare)); err != nil {
			return err
		}
	}
	if !within(s.state, w.Dir) {
		content, err := json.Marshal(e)
		if err := errors.Join(err, os.MkdirAll(s.own("exposed"), 0o700), os.WriteFile(s.exposureFile(w.Dir), content, 0o600)); err != nil {
			return err
		}
	}
	cleanUp := w.cleanUp
	if cleanUp == nil {
		cleanUp = func() error { return nil }
	}
	w.cleanUp = func() error {
		if !e.Worktree {
			return errors.Join(s.endExposure(e), cleanUp())
		}
		if err := cleanUp(); err != nil {
			return err
		}
		return s.endExposure(e)
	}
	return nil
}

func (s *Site) endExposure(e exposure) error {
	if err := sandbox.Disarm(e.Dir, e.Protected); err != nil {
		return fmt.Errorf("do not run git in %s, since the worker's settings there could not be set aside: %w", e.Dir, err)
	}
	return os.RemoveAll(s.exposureFile(e.Dir))
}

// endExposureLeftAt finishes for a runner that was killed. The caller holds the folder's lock.
func (s *Site) endExposureLeftAt(dir string) error {
	for _, e := range s.exposures() {
		if now, _ := s.resolve(dir); e.Dir == dir && !e.Worktree && now == dir {
			return s.endExposure(e)
		}
	}
	return nil
}

// endExposuresLeft passes over the folders that a run has.
func (s *Site) endExposuresLeft(noWait context.Context) (err error) {
	for _, e := range s.exposures() {
		w, quietly := &Workspace{Dir: e.Dir}, Request{Note: func(string, ...any) {}}
		if s.holdParents(noWait, w, quietly) == nil && s.hold(noWait, w, quietly, w.Dir, "") == nil {
			err = errors.Join(err, s.endExposureLeftAt(e.Dir))
		}
		_ = w.Close() // it has only locks
	}
	return err
}

// checkUnexposed refuses a repository whose settings may be a sandboxed worker's. dir is its top, or git's own folder.
func (s *Site) checkUnexposed(dir string) error {
	for _, e := range s.exposures() {
		if within(e.Dir, dir) && !slices.Contains(e.Protected, dir) && !slices.Contains(e.Protected, filepath.Join(dir, ".git")) {
			return fmt.Errorf("the repository in %s was made by a sandboxed run that still has %s; try again once that is over", dir, e.Dir)
		}
	}
	return nil
}

// Mounts returns all that a sandbox needs of the workspace.
func (w *Workspace) Mounts() []sandbox.Mount {
	if w.tree != nil {
		return append(w.tree.Mounts(), sandbox.Write(w.Dir))
	}
	return append([]sandbox.Mount{sandbox.Write(w.Dir)}, w.protected...)
}

// checkForSandbox refuses a card's folder that would open what a sandbox closes.
func (s *Site) checkForSandbox(dir string) error {
	if s.operator.Sandbox == nil {
		return nil
	}
	for name, repository := range s.repos {
		if top, _ := makeReal(repository.Dir, 0o777); within(dir, top) || within(top, dir) {
			return fmt.Errorf("a sandboxed worker cannot have %s, which overlaps the clone of --repo %s; use the workspace repo:%s", dir, name, name)
		}
	}
	return s.checkOutsideGit(dir)
}

func (s *Site) checkOutsideGit(dir string) error {
	for folder := dir; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if sandbox.IsGitFolder(folder) {
			return fmt.Errorf("a sandboxed worker cannot have %s, which is among git's own files; give the card another folder", dir)
		}
	}
	return s.operator.Sandbox.CheckWorkspace(s.root, dir)
}

// holdParents waits for any run whose folder holds w.Dir, and keeps such runs out. Its sandboxed worker could put a
// link in the way, which would lead the next mount anywhere.
func (s *Site) holdParents(ctx context.Context, w *Workspace, r Request) error {
	if s.operator.Sandbox == nil || s.root == "" || !within(s.root, w.Dir) || within(s.state, w.Dir) {
		return nil
	}
	var parents []string
	for dir := w.Dir; dir != s.root; dir = filepath.Dir(dir) {
		parents = append(parents, filepath.Dir(dir))
	}
	for _, parent := range slices.Backward(parents) {
		if err := s.checkUnmoved(parent); err != nil {
			return err
		}
		if err := os.MkdirAll(parent, 0o777); err != nil {
			return err
		}
		held := &lock{Flock: flock.New(parent, flock.SetFlag(os.O_RDONLY))}
		w.locks = append(w.locks, held)
		if free, err := held.TryRLock(); err != nil {
			return fmt.Errorf("lock %s, as a sandbox must: %w", parent, err)
		} else if free {
			continue
		}
		r.waiting("another run to leave " + parent)
		if _, err := held.TryRLockContext(ctx, lockPollEvery); err != nil {
			return err
		}
	}
	return s.checkUnmoved(w.Dir)
}

// checkUnmoved is for a folder that another run had meanwhile, which may have put a link in its place.
func (s *Site) checkUnmoved(dir string) error {
	if now, err := s.resolve(dir); err != nil || now != dir {
		return errors.Join(err, errors.New("it was replaced while this run waited for it"))
	}
	return nil
}
