package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/planboard-dev/planboard/internal/runner/clone"
	"github.com/planboard-dev/planboard/internal/runner/git"
)

// maxSubmoduleDepth ends a chain of submodules that contain each other.
const maxSubmoduleDepth = 8

// submodule is one that the index had when the worker began.
type submodule struct {
	clone.Submodule
	// CheckedOut means that its folder is a Tree of its own. Otherwise Stamp sums up what that folder held.
	CheckedOut bool   `json:"checked_out"`
	Stamp      string `json:"stamp"`
}

func (t *Tree) folder(path string) string { return filepath.Join(t.Dir, filepath.FromSlash(path)) }

// named returns a path as it is from the top.
func (t *Tree) named(name string) string { return path.Join(t.within, name) }

// checkOutSubmodules checks out those that the base has an address for. One that cannot be had stays empty, since
// most cards do not need it.
func (t *Tree) checkOutSubmodules(ctx context.Context, entries []git.Entry, note Note) (conflicts []string, err error) {
	entries = slices.DeleteFunc(entries, func(e git.Entry) bool { return !e.IsSubmodule() })
	if len(entries) == 0 {
		return nil, nil
	}
	known, err := t.clone.Submodules(t.Base)
	if err != nil {
		return nil, err
	}
	t.Submodules = map[string]submodule{}
	for i, entry := range entries {
		about, isKnown := known[entry.Path]
		if _, seen := t.Submodules[entry.Path]; !seen {
			t.Submodules[entry.Path] = submodule{Submodule: about}
		}
		wanted := isKnown && !about.Optional && !entry.Skipped && t.depth < maxSubmoduleDepth
		if !wanted || entry.Stage != git.Merged && entry.Stage != git.Ours {
			continue
		}
		theirs := ""
		if entry.Stage == git.Ours && i+1 < len(entries) && entries[i+1].Path == entry.Path {
			theirs = entries[i+1].ID
		}
		t.Submodules[entry.Path] = submodule{Submodule: about, CheckedOut: true}
		inner, err := t.checkOutSubmodule(ctx, entry, theirs, note)
		if conflicts = append(conflicts, inner...); err != nil {
			note("The submodule %s is not checked out: %v", t.named(entry.Path), err)
			if inner, err := t.submoduleAt(entry.Path); err == nil {
				_ = inner.delete()
			}
			t.Submodules[entry.Path] = submodule{Submodule: about}
		}
	}
	return conflicts, ctx.Err()
}

// checkOutSubmodule also merges theirs, the base's commit of a submodule that both it and the card have moved.
func (t *Tree) checkOutSubmodule(ctx context.Context, entry git.Entry, theirs string, note Note) (conflicts []string, err error) {
	about := t.Submodules[entry.Path].Submodule
	sub, err := t.clone.OpenSubmodule(about)
	if err != nil {
		return nil, err
	}
	base := t.SubmoduleAt(t.Base, entry.Path)
	for _, commit := range slices.Compact([]string{entry.ID, base}) {
		if err := sub.Obtain(ctx, commit); err != nil {
			return nil, err
		}
	}
	if stale, _ := Find(sub, t.folder(entry.Path)); stale != nil {
		_ = RemoveAll(stale.record)
	}
	inner, err := Make(sub, t.folder(entry.Path), entry.ID, Purpose{Card: t.Card, Message: t.Message, Base: base})
	if err != nil {
		return nil, err
	}
	// Where git submodule expects it, or that would move it there.
	inner.WorkersGit, inner.within, inner.depth = t.workers("modules", about.Name), t.named(entry.Path), t.depth+1
	if theirs != "" {
		if conflicts, err = inner.Merge(theirs, "--ff", "--message", "Merge the base's commit"); err != nil {
			return nil, err
		}
		if err := t.Stage(git.Edits{entry.Path: git.Submodule(inner.Head)}, t.Head); err != nil {
			return nil, err
		}
	}
	inner.Given = inner.Head
	for i, file := range conflicts {
		conflicts[i] = inner.named(file)
	}
	deeper, err := inner.Furnish(ctx, note)
	return append(conflicts, deeper...), err
}

// submoduleAt returns the Tree of a submodule that was checked out. Its folder may be gone.
func (t *Tree) submoduleAt(path string) (*Tree, error) {
	sub, err := t.clone.OpenSubmodule(t.Submodules[path].Submodule)
	if err != nil {
		return nil, err
	}
	inner, marked := Find(sub, t.folder(path))
	if !marked {
		return nil, fmt.Errorf("%s has lost its record of the submodule %s", sub.Dir, t.named(path))
	}
	inner.within = t.named(path)
	return inner, nil
}

func (t *Tree) submodulePaths() []string { return slices.Sorted(maps.Keys(t.Submodules)) }

// each calls do for each submodule that is still checked out, however deep, and then for the tree itself.
func (t *Tree) each(do func(*Tree) error) error {
	for _, path := range t.submodulePaths() {
		if !t.Submodules[path].CheckedOut || !isFolder(t.folder(path)) || !hasFiles(t.folder(path)) {
			continue
		}
		inner, err := t.submoduleAt(path)
		if err == nil {
			err = inner.each(do)
		}
		if err != nil {
			return err
		}
	}
	return do(t)
}

// stampAbsentSubmodules notes what a set-up has put in the submodules that the runner did not check out.
func (t *Tree) stampAbsentSubmodules() {
	for path, about := range t.Submodules {
		if !about.CheckedOut {
			about.Stamp = stampOf(t.folder(path))
			t.Submodules[path] = about
		}
	}
}

// stampOf sums up the names, sizes and times of a folder's files. It is "" if there are none.
func stampOf(dir string) string {
	if !isFolder(dir) {
		return ""
	}
	sum, empty := sha256.New(), true
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // what cannot be read has no stamp
		}
		if info, err := entry.Info(); err == nil {
			empty = false
			fmt.Fprintln(sum, name, info.Size(), info.ModTime().UnixNano(), info.Mode())
		}
		return nil
	})
	if empty {
		return ""
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// saveSubmodules saves the work in each submodule, and points the index at it.
func (t *Tree) saveSubmodules(saved *Saved, index map[string]git.Entry) error {
	edits := git.Edits{}
	for _, path := range t.submodulePaths() {
		about, folder := t.Submodules[path], t.folder(path)
		entry := index[path]
		present := entry.IsSubmodule() && isFolder(folder)
		if entry.IsSubmodule() && !entry.Skipped && !present {
			edits[path] = git.Object{}
		}
		if !about.CheckedOut {
			if stamp := stampOf(folder); present && stamp != "" && stamp != about.Stamp && !t.isAsFetched(folder, entry.ID) {
				saved.unsaved("it wrote in %s, a submodule that is not checked out", t.named(path))
			}
			continue
		}
		inner, err := t.submoduleAt(path)
		if err != nil {
			return err
		}
		if !present || !hasFiles(folder) { // it was removed, or its files are plain ones now
			err = inner.keepCommits(saved, inner.WorkersGit, ".")
		} else {
			err = inner.save(saved)
		}
		// If the folder is as it was, the worker may still have moved the index's entry, as a merge does.
		if present && inner.Head != inner.Given {
			edits[path] = git.Submodule(inner.Head)
		}
		if err != nil {
			return fmt.Errorf("in the submodule %s: %w", t.named(path), err)
		}
	}
	return t.Stage(edits, t.Head)
}
