package worktree

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/git"
)

// undoSetUp returns the edits that take the set-up's changes out of a tree, and leave the worker's. It also returns
// the files that the set-up made and the worker then changed. Those are taken out too, as they may hold secrets.
func (t *Tree) undoSetUp(tree string) (edits git.Edits, dropped []string, err error) {
	edits = git.Edits{}
	if t.AfterSetUp == "" {
		return edits, nil, nil
	}
	setUp, err := t.Changes(t.BeforeSetUp, t.AfterSetUp)
	if err != nil {
		return nil, nil, err
	}
	changes, err := t.Changes(t.AfterSetUp, tree)
	if err != nil {
		return nil, nil, err
	}
	since, folders := git.ByPath(changes), foldersOf(changes)
	// Git ignored these when the set-up made them. The worker may have changed what it ignores since.
	for path := range strings.SplitSeq(readFile(filepath.Join(t.record, ignoredFile)), "\x00") {
		if since[path].New.Exists() {
			edits[path] = git.Object{}
		}
	}
	for _, change := range setUp {
		later, changedAgain := since[change.Path]
		switch {
		case !change.New.Exists() && (folders[change.Path] || isUnderAny(change.Path, since)):
			// Putting that file back would remove the worker's.
		case !changedAgain:
			edits[change.Path] = change.Old
		case later.New == change.Old:
		case !change.Old.Exists():
			edits[change.Path], dropped = git.Object{}, append(dropped, change.Path)
		case change.Old.IsFile() && change.New.IsFile() && later.New.IsFile():
			if edits[change.Path], err = t.replay(change.New, later.New, change.Old); err != nil {
				return nil, nil, err
			}
		}
	}
	return edits, dropped, nil
}

// foldersOf returns every folder in which the changes leave a file.
func foldersOf(changes []git.Change) map[string]bool {
	folders := map[string]bool{}
	for _, change := range changes {
		for dir := path.Dir(change.Path); dir != "." && change.New.Exists(); dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	return folders
}

// isUnderAny reports whether the changes leave a file where a path needs a folder.
func isUnderAny(name string, changes map[string]git.Change) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if changes[dir].New.Exists() {
			return true
		}
	}
	return false
}

// replay makes the change from one file to another in a third. If that conflicts, the changed file stands whole.
func (t *Tree) replay(from, to, onto git.Object) (git.Object, error) {
	dir, err := os.MkdirTemp(t.record, "merge-")
	if err != nil {
		return to, err
	}
	defer os.RemoveAll(dir)
	result, base, changed := filepath.Join(dir, "result"), filepath.Join(dir, "base"), filepath.Join(dir, "changed")
	for file, side := range map[string]git.Object{result: onto, base: from, changed: to} {
		content, err := t.Output("cat-file", "blob", side.ID)
		if err := errors.Join(err, os.WriteFile(file, content, 0o600)); err != nil {
			return to, err
		}
	}
	if t.Run("merge-file", "--quiet", result, base, changed) != nil {
		return to, nil // a conflict
	}
	merged := to
	if from.Mode == to.Mode {
		merged.Mode = onto.Mode
	}
	merged.ID, err = t.Line("hash-object", "-w", "--no-filters", result)
	return merged, err
}
