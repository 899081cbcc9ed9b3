package worktree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Remove deletes the worktree, or moves it to where Save has said. It refuses while there may be work to save.
func (t *Tree) Remove() error {
	switch {
	case t.Unsaved():
		return fmt.Errorf("the worktree %s is kept, since its work is not saved", t.Dir)
	case t.Saved != nil && t.Saved.Folder != "":
		return t.setAside(t.Saved.Folder)
	}
	return t.delete()
}

// delete removes the record last, so that a runner that is killed meanwhile finds what is left.
func (t *Tree) delete() error {
	t.forgetSubmodules()
	if err := RemoveAll(t.Dir); err != nil {
		return fmt.Errorf("cannot remove the worktree %s: %w", t.Dir, err)
	}
	err := RemoveAll(t.record)
	if t.Borrowed {
		err = errors.Join(err, os.Mkdir(t.Dir, 0o777))
	}
	return err
}

// forgetSubmodules removes the records of the submodules' worktrees. It leaves their folders, whose paths may lead
// through a link by now.
func (t *Tree) forgetSubmodules() {
	for path, about := range t.Submodules {
		if !about.CheckedOut {
			continue
		}
		if inner, err := t.submoduleAt(path); err == nil {
			inner.forgetSubmodules()
			_ = RemoveAll(inner.record)
		}
	}
}

// AsideName returns where to move a folder that is in the way, and may hold work.
func AsideName(dir string) string {
	return dir + "-kept-" + time.Now().UTC().Format("20060102-150405.000")
}

// setAside moves the folder out of the next attempt's way. It becomes a worktree like any of the operator's, on no
// branch, which the runner never touches again.
func (t *Tree) setAside(where string) (err error) {
	if err := t.disarm(); err != nil {
		return fmt.Errorf("the worktree stays at %s, and is not safe to run git in: %w", t.Dir, err)
	}
	if err := os.Rename(t.Dir, where); err != nil && exists(t.Dir) {
		return fmt.Errorf("the worktree stays at %s: %w", t.Dir, err)
	}
	record := t.clone.With("GIT_DIR=" + t.record)
	if !exists(filepath.Join(where, ".git")) { // or git would prune the record, and the worker's commits with it
		err = writeFile(filepath.Join(where, ".git"), "gitdir: "+t.record+"\n", 0o666)
	}
	return errors.Join(err,
		writeFile(filepath.Join(t.record, "gitdir"), filepath.Join(where, ".git")+"\n", 0o666),
		record.Run("update-ref", "--no-deref", "HEAD", "HEAD"),
		os.Remove(filepath.Join(t.record, markerFile)),
	)
}

// KeepLeftovers saves what has changed in the folder since the work was, such as the files that a check made.
func (t *Tree) KeepLeftovers() error {
	tree, err := t.peek(nil)
	if err != nil || t.clone.Resolve(t.Head + "^{tree}")[0] == tree {
		return err
	}
	commit, err := t.clone.Commit(tree, []string{t.Head}, "Keep what the check left")
	if err != nil {
		return err
	}
	return t.clone.Run("update-ref", "refs/planboard/leftovers/"+t.Card, commit)
}
