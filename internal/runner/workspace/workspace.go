// Package workspace prepares the folder in which a card is worked on, and finds out what was changed there.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/clone"
	"github.com/planboard-dev/planboard/internal/runner/sandbox"
	"github.com/planboard-dev/planboard/internal/runner/worktree"
	"github.com/planboard-dev/planboard/wire"
)

// Site is where one runner's workspaces are.
type Site struct {
	// Recovered gets the work of a run whose runner was killed, once that is saved.
	Recovered func(RunName, Changes)

	locks
	operator clone.Operator
	root     string // a card's path must be in here; with "", none can be
	state    string // the runner's own files
	repos    map[string]repo
}

// NewSite makes the two folders if they are missing.
func NewSite(root, state string, operator clone.Operator) (site *Site, err error) {
	site = &Site{operator: operator, repos: map[string]repo{}}
	if root != "" {
		if site.root, err = makeReal(root, 0o777); err != nil {
			return nil, fmt.Errorf("--root must be a folder: %w", err)
		}
	}
	if site.state, err = makeReal(state, 0o700); err != nil {
		return nil, fmt.Errorf("--state-dir must be a folder: %w", err)
	}
	site.locks = locks(site.own("locks"))
	return site, os.MkdirAll(site.own("runs"), 0o700)
}

func (s *Site) own(name ...string) string { return filepath.Join(s.state, filepath.Join(name...)) }

// Request says what a run needs.
type Request struct {
	Run      RunName
	Task     wire.Task
	Checkout wire.Checkout
	Deps     []wire.DepWork
	Folder   Folder
	Note     worktree.Note
	// Resumable gives a scratch workspace the same path in each run, since agents file their sessions by folder.
	Resumable bool
	// Update means that the run has no worker, and only merges.
	Update bool
}

func (r Request) waiting(what string) { r.Note("Waiting for %s.", what) }

// Changes is what a run did to its workspace. In git, it is what all of the card's runs did.
type Changes struct {
	Files                      []string // sorted, relative, with forward slashes
	Own                        []string // those that are not just its dependencies' work
	Branch, Commit, BaseCommit string
	Diff                       []byte
	RoundDiff                  []byte   // since the last review; nil if there has been none
	Contents                   Contents // of the files in Diff
	Unresolved                 bool     // conflict markers remain
	Unmerged                   bool     // the worker has called off the merge of what the card stands on
	// These account for what is not in Commit, as worktree.Saved does.
	Missing, Kept, Ignored, SetUp []string
}

// Workspace is a folder that one run has to itself, until Close.
type Workspace struct {
	Dir     string
	Scratch bool
	Branch  *Branch // nil outside git
	// Env names who commits, if git does not know. GitDirs are where a commit writes outside Dir.
	Env, GitDirs []string
	// Changes reports what was done so far. In git it first commits that.
	Changes func() (Changes, error)

	tree      *worktree.Tree // nil unless it is a worktree
	protected []sandbox.Mount
	locks     []*lock
	cleanUp   func() error
}

// Open prepares a card's workspace. It waits until no other run on this machine has the card or the folder.
func (s *Site) Open(ctx context.Context, r Request) (*Workspace, error) {
	w := &Workspace{}
	err := s.hold(ctx, w, r, r.Task.ID, "the card's last worker to end")
	kind, path, _ := strings.Cut(r.Task.Workspace, ":")
	if err == nil && r.Task.Planning {
		err = s.openToRead(ctx, w, r, kind, path, s.openDetached)
	} else if err == nil {
		switch kind {
		case "", "scratch":
			if err = s.placeScratch(w, r); err == nil {
				w.Scratch, w.Changes, err = true, changesSinceNow(w.Dir), os.Mkdir(w.Dir, 0o777)
			}
		case "dir":
			err = s.openDir(ctx, w, r, path)
		case "worktree":
			err = s.openWorktree(ctx, w, r, path)
		case "repo":
			err = s.openInRepo(ctx, w, r)
		default:
			err = errors.New("this runner knows only scratch, dir:PATH, worktree:PATH and repo:NAME")
		}
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("workspace %s: %w", r.Task.Workspace, err), w.Close())
	}
	return w, nil
}

// Close removes a worktree, once all that is in it is saved, and lets other runs in.
func (w *Workspace) Close() (err error) {
	if w.cleanUp != nil {
		err = w.cleanUp()
	}
	for _, held := range w.locks {
		held.release()
	}
	return err
}

func (s *Site) openDir(ctx context.Context, w *Workspace, r Request, path string) (err error) {
	if w.Dir, err = s.resolve(path); err != nil {
		return err
	}
	if within(w.Dir, s.state) {
		return fmt.Errorf("it holds the runner's own files, %s; choose another folder, or another --state-dir", s.state)
	}
	if err := s.checkForSandbox(w.Dir); err != nil {
		return err
	}
	if err := s.holdParents(ctx, w, r); err != nil {
		return err
	}
	if err := os.MkdirAll(w.Dir, 0o777); err != nil {
		return err
	}
	if err := s.holdDir(ctx, w, r); err != nil {
		return err
	}
	if err := s.checkUnmoved(w.Dir); err != nil {
		return err
	}
	w.Changes = changesSinceNow(w.Dir)
	return nil
}

// resolve returns where a card's path really leads, if that is inside the root.
func (s *Site) resolve(path string) (string, error) {
	if s.root == "" {
		return "", errors.New("this runner has no --root, so it works in no folder that a card names")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.root, path)
	}
	existing, missing := nearest(filepath.Clean(path))
	resolved, err := filepath.EvalSymlinks(existing)
	if err != nil {
		return "", err
	}
	switch resolved = filepath.Join(resolved, missing); {
	case !within(s.root, resolved):
		return "", fmt.Errorf("%s is outside the runner's --root, %s; give a path inside it", resolved, s.root)
	case within(s.state, resolved):
		return "", fmt.Errorf("%s is among the runner's own files; choose another folder, or another --state-dir", resolved)
	}
	return resolved, nil
}

// nearest splits an absolute path into the part that exists and the rest.
func nearest(path string) (existing, missing string) {
	for {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
			return path, missing
		}
		path, missing = filepath.Dir(path), filepath.Join(filepath.Base(path), missing)
	}
}

var within = sandbox.Within

func makeReal(folder string, mode fs.FileMode) (string, error) {
	folder, err := filepath.Abs(folder)
	if err == nil {
		err = os.MkdirAll(folder, mode)
	}
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(folder)
}
