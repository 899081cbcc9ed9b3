package worktree

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/planboard-dev/planboard/internal/runner/clone"
	"github.com/planboard-dev/planboard/internal/runner/git"
)

// Note adds a line to a run's log.
type Note func(format string, args ...any)

// Furnish completes the checkout, once all has been merged: it brings the large files and the submodules, and gives
// the worker its repository. It returns the files in submodules that a merge has left in conflict.
func (t *Tree) Furnish(ctx context.Context, note Note) (conflicts []string, err error) {
	entries, err := t.Index()
	if err != nil {
		return nil, err
	}
	t.Sparse = slices.ContainsFunc(entries, func(e git.Entry) bool { return e.Skipped })
	hasAttributes := slices.ContainsFunc(entries, func(e git.Entry) bool { return path.Base(e.Path) == ".gitattributes" })
	if hasAttributes && t.clone.UsesLFS(t.Head) {
		if err := t.checkOutLargeFiles(ctx, note); err != nil {
			return nil, err
		}
	}
	if err := t.makeWorkersGit(); err != nil {
		return nil, err
	}
	if conflicts, err = t.checkOutSubmodules(ctx, entries, note); err != nil {
		return nil, err
	}
	if err := t.lend(t.Head); err != nil {
		return nil, err
	}
	return conflicts, t.mark()
}

func (t *Tree) checkOutLargeFiles(ctx context.Context, note Note) error {
	if !clone.HasLFS() {
		return clone.ErrNoLFS
	}
	// The file that is missing may be the very thing that the card is to mend.
	if err := t.clone.FetchLFS(ctx, t.Base, t.Head); err != nil {
		note("Some large files are only pointers here: %v", err)
	}
	if _, err := t.OutputContext(ctx, "lfs", "checkout"); err != nil {
		return fmt.Errorf("cannot check out the files that Git LFS tracks: %w", err)
	}
	return nil
}

// Begin hands the worktree to the worker. From now on, it is not removed until its work is saved.
func (t *Tree) Begin() error {
	return t.each(func(t *Tree) error {
		if t.BeforeSetUp != "" {
			if err := t.noteAfterSetUp(); err != nil {
				return err
			}
		}
		t.stampAbsentSubmodules()
		t.Working = true
		return t.mark()
	})
}

// Show makes the worker's git see the saved work as committed, for a check.
func (t *Tree) Show() error {
	return t.each((*Tree).show)
}

// ShowStaged makes the worker's git see the saved work as staged on top of an earlier commit, so that a commit
// there runs the hooks on all of it.
func (t *Tree) ShowStaged(onto string) error {
	if err := t.Show(); err != nil {
		return err
	}
	return t.lend(onto)
}

// Reopen has the next Save take in what has changed in the folder since the last.
func (t *Tree) Reopen() error {
	return t.each(func(t *Tree) error {
		t.Working = true
		if err := t.show(); err != nil {
			return err
		}
		return t.mark()
	})
}

func (t *Tree) show() error {
	if err := t.files().Run("read-tree", "--reset", t.Head); err != nil {
		return err
	}
	return t.lend(t.Head)
}
