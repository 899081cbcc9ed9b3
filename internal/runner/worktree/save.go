package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/git"
)

// Saved is what became of a worker's work.
type Saved struct {
	// Commit holds it. It is "" if none could be made.
	Commit string
	// Missing names work that is not in Commit although it looks meant to be, and says where it is.
	Missing []string
	// Kept has a sentence for anything else that the worker made, and that is not in Commit.
	Kept []string
	// Ignored has the files and folders that git ignores, and SetUp the files whose changes are the set-up's.
	Ignored, SetUp []string
	// Folder is where the worktree is kept, if it holds anything that is in no commit.
	Folder string

	reasons []string // why it is
}

func (s *Saved) kept(format string, args ...any) {
	s.Kept = append(s.Kept, fmt.Sprintf(format, args...))
}

func (s *Saved) unsaved(format string, args ...any) {
	s.reasons = append(s.reasons, fmt.Sprintf(format, args...))
}

// Save commits what the worker left to the card's branch, and keeps its other commits under refs of their own. If
// anything is in no commit after that, Remove will keep the folder.
func (t *Tree) Save() (saved Saved) {
	if err := t.save(&saved); err != nil {
		saved.unsaved("the work could not be committed: %v", err)
	} else {
		saved.Commit = t.Head
	}
	if len(saved.reasons) > 0 {
		saved.Folder = AsideName(t.Dir)
		saved.Missing = append(saved.Missing, fmt.Sprintf("%s; all that it left is kept in the folder %s", strings.Join(saved.reasons, "; "), saved.Folder))
	}
	t.Working, t.Saved = false, &saved
	_ = t.mark() // at worst, the work is saved a second time
	return saved
}

func (t *Tree) save(saved *Saved) error {
	if t.Foreign() {
		return errors.New("an earlier version of planboard made its worktree")
	}
	if t.Sandboxed && t.sandbox() == nil {
		return errNeedsSandbox
	}
	for _, lock := range []string{"index.lock", "planboard-index.lock", "HEAD.lock"} { // from a git that was killed with its runner
		_ = os.Remove(filepath.Join(t.record, lock))
	}
	h, err := t.readHistory(t.WorkersGit)
	if err != nil {
		return err
	}
	for _, dir := range h.busyWorktrees {
		saved.unsaved("it left uncommitted changes in a worktree of its own, %s", filepath.Base(dir))
	}
	files, err := t.readFiles(saved, h)
	if err != nil {
		return err
	}
	commit, err := t.commit(saved, h, files)
	if err != nil {
		return err
	}
	if err := t.keepLeftCommits(saved, h, files); err != nil {
		return err
	}
	t.Resumed = commit
	return t.moveTo(commit)
}

// readFiles returns all that is in the folder as a tree.
func (t *Tree) readFiles(saved *Saved, h history) (tree string, err error) {
	if !isFolder(t.Dir) {
		saved.Missing = append(saved.Missing, "it removed or moved its own folder, so only what it had committed is saved")
		return t.clone.Line("rev-parse", "--verify", cmp.Or(h.head, t.Head)+"^{tree}")
	}
	index, err := t.followIndex(h.index)
	if err == nil {
		err = t.saveSubmodules(saved, index)
	}
	if err != nil {
		return "", err
	}
	var submodules []string
	for path, entry := range index {
		if entry.IsSubmodule() && isFolder(t.folder(path)) {
			submodules = append(submodules, path)
		}
	}
	tree, nested, err := t.snapshot(t.files(), submodules)
	if tree == "" {
		return "", err
	}
	if err != nil {
		saved.unsaved("git cannot add some of its files: %v", err)
	}
	return tree, t.lookBeyond(saved, tree, nested)
}

// lookBeyond accounts for what a tree of the folder's files leaves out: the history of the repositories in it, and
// the files that git ignores.
func (t *Tree) lookBeyond(saved *Saved, tree string, nested []string) error {
	changes, err := t.Changes(t.Head, tree)
	if err != nil {
		return err
	}
	// Git does not point out a repository in a folder that it tracks already.
	folders := foldersOf(changes)
	for _, folder := range append(nested, ".") {
		folders[folder] = true
	}
	for folder := range folders {
		// One whose .git is a file has its commits elsewhere.
		if gitDir := filepath.Join(t.folder(folder), ".git"); isFolder(gitDir) {
			if err := t.keepCommits(saved, gitDir, folder); err != nil {
				saved.unsaved("the repository in %s cannot be read: %v", t.named(folder), err)
			}
		}
	}
	ignored, err := t.files().Records("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--no-empty-directory")
	for _, path := range ignored {
		saved.Ignored = append(saved.Ignored, t.named(path))
	}
	return err
}

// commit returns a commit that has the folder's files, but for the set-up's changes. Its history only grows, so that
// it can be pushed without force whatever the worker did to it.
func (t *Tree) commit(saved *Saved, h history, files string) (string, error) {
	edits, dropped, err := t.undoSetUp(files)
	if err != nil {
		return "", err
	}
	tree, err := t.edit(files, edits)
	if err != nil {
		return "", err
	}
	for path := range edits {
		saved.SetUp = append(saved.SetUp, t.named(path))
	}
	if slices.Sort(saved.SetUp); len(dropped) > 0 {
		all, err := t.clone.Commit(files, []string{t.Head}, "Keep what the worker changed in the set-up's files")
		if err := errors.Join(err, t.keep([]string{all})); err != nil {
			return "", err
		}
		saved.kept("Its changes to %s are not committed, since the set-up made those files. They are kept as %s.", git.List(dropped), t.whereKept([]string{all}))
	}
	tips, err := t.adoptCommits(h, tree)
	if err != nil {
		return "", err
	}
	parents := t.parentsFor(tips)
	if len(parents) == 1 && t.clone.Resolve(parents[0] + "^{tree}")[0] == tree {
		return parents[0], nil
	}
	return t.clone.Commit(tree, parents, t.Message)
}

// parentsFor adds where the worker started to its commits, so that all that differs from there is its change, and
// leaves out any that another contains. A submodule may simply be moved to another of its commits.
func (t *Tree) parentsFor(tips []string) (parents []string) {
	if t.within == "" || len(t.clone.Forks(tips[0], t.Head)) == 0 {
		tips = append(tips, t.Head)
	}
	for _, id := range append(tips, t.Resumed) {
		if id != "" && !slices.ContainsFunc(parents, func(parent string) bool { return t.clone.Contains(parent, id) }) {
			parents = append(slices.DeleteFunc(parents, func(parent string) bool { return t.clone.Contains(id, parent) }), id)
		}
	}
	return parents
}

// moveTo makes a commit the worktree's, and its branch's.
func (t *Tree) moveTo(commit string) error {
	if commit != t.Head {
		if err := t.clone.With("GIT_DIR="+t.record).Run("update-ref", "HEAD", commit); err != nil {
			return err
		}
		// Until the card's own commit is pushed, nothing else holds on to a submodule's.
		if t.within != "" {
			if err := t.keep([]string{commit}); err != nil {
				return err
			}
		}
	}
	t.Head, t.Merging = commit, ""
	for _, name := range []string{"MERGE_HEAD", "MERGE_MSG", "MERGE_MODE"} {
		_ = os.Remove(filepath.Join(t.record, name))
	}
	return t.mark()
}
