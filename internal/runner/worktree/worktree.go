// Package worktree makes the folder in which a worker changes a repository, and saves all that it did there.
//
// The folder is a linked worktree of the clone, which the runner's git uses. The worker's git does not: the folder's
// .git leads to a repository of the worker's own, which borrows the clone's objects. So every branch, stash and
// setting in that repository is this worker's, and nothing that it does with git changes the clone.
//
// A Tree is made, merged into and furnished. After any set-up, Begin hands it to the worker. Save commits the work, and
// Show then lets a check see that commit. Only a Tree whose work is saved can be removed.
package worktree

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/clone"
	"github.com/planboard-dev/planboard/internal/runner/git"
)

const (
	markerFile = "planboard.json"
	workersDir = "worker"
)

// Purpose says what a worktree is for.
type Purpose struct {
	// Card is "" if nothing in the worktree is worth keeping, as in a landing.
	Card string `json:"card"`
	// Branch is the one that the worker is on, and that its work is saved to. With "", it is on none.
	Branch  string `json:"branch"`
	Message string `json:"message"`
	// Base is the newest commit of the base branch. Every address comes from it.
	Base string `json:"base"`
	// Resumed is where the branch stood when this run began, if an earlier one made it.
	Resumed string `json:"resumed"`
	// Job is the caller's own record, for when the runner is killed.
	Job json.RawMessage `json:"job,omitempty"`
}

// marker says that the runner made a worktree, and what to do with it if the runner is killed. It is kept in the
// clone's record of that worktree.
type marker struct {
	Purpose
	Borrowed bool `json:"borrowed"` // the folder was there already, empty
	// Working means that the folder may hold work which is not saved.
	Working bool `json:"working"`
	// Saved is what the last Save made of it, for a runner that is killed before it has reported that.
	Saved *Saved `json:"saved"`

	WorkersGit string `json:"workers_git"`
	// Head is the commit that is checked out or was last saved, and Merging the one being merged into it, if any.
	Head    string `json:"head"`
	Merging string `json:"merging"`
	// Given is the commit at which a submodule was checked out.
	Given string `json:"given"`
	// BeforeSetUp and AfterSetUp are trees of the whole folder, if a set-up ran.
	BeforeSetUp string `json:"before_set_up"`
	AfterSetUp  string `json:"after_set_up"`
	// SetUpSettings are those of the set-up's git settings that decide what a commit holds, each as KEY=VALUE.
	SetUpSettings []string `json:"set_up_settings"`
	// Submodules has every submodule in the index, by path.
	Submodules map[string]submodule `json:"submodules"`
	Sparse     bool                 `json:"sparse"`
	// Sandboxed means that its worker is in a sandbox.
	Sandboxed bool `json:"sandboxed"`
}

// Tree is a worktree that the runner made. Its Git acts on the clone's record, whatever the folder's .git says.
type Tree struct {
	git.Git
	marker
	clone  *clone.Clone
	record string
	within string // the path of a submodule from the top, or ""
	depth  int    // how many submodules deep that is
}

func at(c *clone.Clone, dir, record string) *Tree {
	return &Tree{Git: c.At(record, dir).Setting(c.ConfinedPrograms(dir)...), clone: c, record: record}
}

// Make checks out a commit at dir. If the purpose has a branch, it moves that branch there.
func Make(c *clone.Clone, dir, commit string, purpose Purpose) (*Tree, error) {
	borrowed := exists(dir)
	args := []string{"worktree", "add", "--quiet", "--no-checkout", "--detach", dir, commit}
	if purpose.Branch != "" {
		args = []string{"worktree", "add", "--quiet", "--no-checkout", "-B", purpose.Branch, dir, commit}
	}
	if err := c.Run(args...); err != nil {
		return nil, err
	}
	t := at(c, dir, gitDirOf(dir))
	t.marker = marker{Purpose: purpose, Borrowed: borrowed, WorkersGit: filepath.Join(t.record, workersDir), Head: commit, Sandboxed: t.sandbox() != nil}
	err := t.mark()
	if err == nil {
		err = t.shareKeys(t.record)
	}
	if err == nil {
		err = t.Run("reset", "--quiet", "--hard", "--no-recurse-submodules")
	}
	if err != nil {
		return nil, errors.Join(err, t.delete())
	}
	return t, nil
}

// shareKeys is for git-crypt, which looks for its keys in each worktree's own git folder.
func (t *Tree) shareKeys(gitDir string) error {
	keys := filepath.Join(t.clone.Common, "git-crypt")
	if !exists(keys) {
		return nil
	}
	return os.Symlink(keys, filepath.Join(gitDir, "git-crypt"))
}

// OfCard returns the folders of the worktrees that any runner has made for a card.
func OfCard(c *clone.Clone, card string) (dirs []string) {
	for _, record := range recordsOf(c) {
		if t, marked := read(c, record); marked && t.Card == card {
			dirs = append(dirs, t.Dir)
		}
	}
	return dirs
}

func recordsOf(c *clone.Clone) []string { return foldersIn(filepath.Join(c.Common, "worktrees")) }

func read(c *clone.Clone, record string) (t *Tree, marked bool) {
	t = at(c, folderOf(record), record)
	content, err := os.ReadFile(filepath.Join(record, markerFile))
	return t, err == nil && json.Unmarshal(content, &t.marker) == nil
}

// Unsaved reports whether the folder may hold work that is in no commit.
func (t *Tree) Unsaved() bool { return t.Working || t.Foreign() && t.Saved == nil }

// Foreign reports whether an earlier version of the runner made the worktree for a card. Those have no worker's
// repository, and some were left because git would not remove them without losing work.
func (t *Tree) Foreign() bool { return t.Card != "" && t.WorkersGit == "" }

// Find returns the worktree that the clone has a record of at dir, or nil. The folder itself may be gone. marked is
// false if it is someone else's, or the runner was killed as it began to make it.
func Find(c *clone.Clone, dir string) (t *Tree, marked bool) {
	for _, record := range recordsOf(c) {
		if folderOf(record) == dir {
			return read(c, record)
		}
	}
	return nil, false
}

// CloneOf returns git's folder of the clone in which the runner made the worktree at dir, or "". It trusts the
// folder's .git, which a worker may have removed.
func CloneOf(dir string) string {
	record := strings.TrimSuffix(gitDirOf(dir), string(filepath.Separator)+workersDir)
	if !exists(filepath.Join(record, markerFile)) {
		return ""
	}
	return filepath.Dir(filepath.Dir(record))
}

// gitDirOf returns where a folder's .git leads.
func gitDirOf(dir string) string {
	path, linked := strings.CutPrefix(strings.TrimSpace(readFile(filepath.Join(dir, ".git"))), "gitdir: ")
	if !linked {
		return filepath.Join(dir, ".git")
	}
	return from(dir, path)
}

// folderOf returns the folder of the worktree that a record is for.
func folderOf(record string) string {
	return filepath.Dir(from(record, strings.TrimSpace(readFile(filepath.Join(record, "gitdir")))))
}

func (t *Tree) mark() error {
	content, err := json.Marshal(t.marker)
	if err != nil {
		return err
	}
	path := filepath.Join(t.record, markerFile)
	return errors.Join(os.WriteFile(path+".new", content, 0o600), os.Rename(path+".new", path))
}

// Merge merges a commit before the worker begins, and signs the merge if the clone signs. It returns the files that
// conflict, which it leaves so.
func (t *Tree) Merge(commit string, options ...string) (conflicts []string, err error) {
	conflicts, err = t.Git.Merge(commit, options...)
	if len(conflicts) > 0 {
		t.Merging = commit
	}
	if len(conflicts) > 0 || err != nil {
		return conflicts, err
	}
	head, err := t.Line("rev-parse", "HEAD")
	if made := head != t.Head && head != commit; made && t.clone.Signs && err == nil {
		if head, err = t.clone.Recommit(head, head+"^{tree}", []string{t.Head, commit}); err == nil {
			err = t.Run("update-ref", "HEAD", head)
		}
	}
	t.Head = head
	return nil, err
}

// CommitNothing gives the worktree a new commit that has the same files, before the worker begins.
func (t *Tree) CommitNothing(message string) error {
	commit, err := t.clone.Commit(t.Head+"^{tree}", []string{t.Head}, message)
	if err != nil {
		return err
	}
	t.Head = commit
	return t.Run("update-ref", "HEAD", commit)
}

// AbortMerge takes back a merge that left conflicts.
func (t *Tree) AbortMerge() error {
	t.Merging = ""
	return t.Run("merge", "--abort")
}

// GitDirs returns the folders outside the worktree to which the worker's git writes.
func (t *Tree) GitDirs() []string {
	if lfs := t.clone.LFSStorage(); exists(lfs) && !t.Sandboxed {
		return []string{t.WorkersGit, lfs}
	}
	return []string{t.WorkersGit}
}
