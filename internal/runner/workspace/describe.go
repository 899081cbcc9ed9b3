package workspace

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/clone"
	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/internal/runner/worktree"
)

// describe compares saved work with the base.
func (b *Branch) describe(saved worktree.Saved) (changes Changes, err error) {
	changes = Changes{Missing: saved.Missing, Kept: saved.Kept, Ignored: saved.Ignored, SetUp: saved.SetUp}
	if saved.Commit == "" {
		return changes, nil
	}
	fork, from, err := b.fork(saved.Commit)
	changes.Branch, changes.Commit, changes.BaseCommit = b.Name, saved.Commit, fork
	if err != nil {
		return changes, err
	}
	whole, err := b.compare(from, saved.Commit)
	if err != nil {
		return changes, err
	}
	changes.Files, changes.Diff, changes.Contents = whole.files, whole.diff.bytes(), whole.contents
	changes.Unresolved = b.MustResolve && (whole.diff.hasMarker || slices.ContainsFunc(changes.Files, b.isConflictOfPointers))
	changes.Unmerged = b.Graft != "" && !b.repo.Contains(saved.Commit, b.Graft)
	if changes.Own, err = b.withoutDeps(changes); err != nil || b.Reviewed == "" {
		return changes, err
	}
	round, err := b.compare(b.merged(b.Reviewed, cmp.Or(b.Graft, fork)), saved.Commit)
	changes.RoundDiff = round.diff.bytes()
	return changes, err
}

// isConflictOfPointers reports whether a large file is what a conflict between two versions leaves. Git LFS stores that
// as a third version, so no diff shows its markers.
func (b *Branch) isConflictOfPointers(file string) bool {
	name := filepath.Join(b.tree.Dir, file)
	if resolved, _ := filepath.EvalSymlinks(name); resolved != name {
		return false
	}
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > clone.MaxPointerBytes {
		return false
	}
	content, _ := os.ReadFile(name)
	return git.HasConflict(content) && bytes.Contains(content, []byte("\noid sha256:"))
}

// fork returns the work's footing, or else the newest commit of the base that it holds, and the tree to compare the work
// with. All that differs from that tree would reach the base through this card.
func (b *Branch) fork(commit string) (fork, from string, err error) {
	forks := b.repo.Forks(commit, b.BaseTip)
	if !b.InRepo && (len(forks) == 0 || !b.repo.Contains(forks[0], b.Start)) {
		return b.Start, b.Start, nil
	}
	if len(forks) == 0 {
		return "", "", fmt.Errorf("the work shares no history with %s", b.Base)
	}
	if b.Footing != "" { // the worker may have taken in a newer base
		forks = slices.DeleteFunc(forks, func(fork string) bool { return b.repo.Contains(b.Footing, fork) })
		forks = slices.Insert(forks, 0, b.Footing)
	}
	if len(forks) == 1 {
		return forks[0], forks[0], nil
	}
	// It holds several cards that landed one by one, and git merges against all of them together.
	from = forks[0]
	for _, other := range forks[1:] {
		if from, err = b.repo.Commit(b.merged(from, other)+"^{tree}", []string{from, other}, "Merge what the base has"); err != nil {
			return forks[0], "", err
		}
	}
	return forks[0], from, nil
}

// merged returns one commit's tree with another's changes. Git before 2.38 cannot work that out, and gives the first.
func (b *Branch) merged(commit, other string) string {
	if b.repo.Contains(commit, other) {
		return commit
	}
	tree, _, _ := b.repo.TrialMerge(commit, other)
	return cmp.Or(tree, commit)
}

// withoutDeps leaves out the files that only the card's dependencies have changed.
func (b *Branch) withoutDeps(changes Changes) ([]string, error) {
	if len(b.Deps) == 0 || !b.InRepo {
		return changes.Files, nil
	}
	touched := func(selection ...string) ([]string, error) {
		options := []string{"log", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature", "--ignore-submodules=none", "--no-relative"}
		return b.repo.Records(slices.Concat(options, selection, []string{"--"})...)
	}
	theirs, err := touched(slices.Concat(b.Deps, []string{"--not", b.BaseTip})...)
	if err != nil {
		return nil, err
	}
	own, err := touched(slices.Concat([]string{changes.Commit, "--not", b.BaseTip}, b.Deps)...)
	return slices.DeleteFunc(slices.Clone(changes.Files), func(file string) bool { return covers(theirs, file) && !covers(own, file) }), err
}

// covers reports whether a file is one of the paths, or in a submodule that is.
func covers(paths []string, file string) bool {
	return slices.ContainsFunc(paths, func(p string) bool { return p == file || strings.HasPrefix(file, p+"/") })
}

// comparison is how two trees differ, inside their submodules too.
type comparison struct {
	files    []string
	diff     diffText
	contents Contents
}

func (b *Branch) compare(from, to string) (comparison, error) {
	c := comparison{files: []string{}, diff: diffText{room: maxDiffBytes}}
	err := c.add(b.repo.Clone, side{base: b.BaseTip, from: from, to: to})
	slices.Sort(c.files)
	return c, err
}

// side is one repository's part of a comparison.
type side struct {
	base, from, to string
	within         string // the submodule's path, or ""
}

// add runs git in the clone, where no attribute that the worker wrote can hide a file's changes.
func (c *comparison) add(repository *clone.Clone, s side) error {
	changes, err := repository.Changes(s.from, s.to)
	if err != nil || len(changes) == 0 {
		return err
	}
	args := []string{"diff-tree", "-p", "--find-renames", "--ignore-submodules=none"}
	if s.within != "" { // the lines that tell of a rename take no prefix
		args = append(args, "--no-renames", "--src-prefix=a/"+s.within+"/", "--dst-prefix=b/"+s.within+"/")
	}
	if err := repository.Stream(c.diff.read, append(args, s.from, s.to, "--")...); err != nil {
		return err
	}
	c.contents = append(c.contents, changedIn{repository, s, changes})
	for _, change := range changes {
		listed := len(c.files)
		if change.Old.IsSubmodule() && change.New.IsSubmodule() {
			c.addSubmodule(repository, s, change)
		}
		if len(c.files) == listed {
			c.files = append(c.files, path.Join(s.within, change.Path))
		}
	}
	return nil
}

// addSubmodule says so in the diff if it cannot show what changed in a submodule.
func (c *comparison) addSubmodule(repository *clone.Clone, s side, change git.Change) {
	inner := side{base: repository.SubmoduleAt(s.base, change.Path), from: change.Old.ID, to: change.New.ID, within: path.Join(s.within, change.Path)}
	sub, err := repository.OpenSubmoduleAt(s.base, change.Path)
	for _, commit := range []string{inner.from, inner.to} {
		if err == nil {
			err = sub.Obtain(context.Background(), commit)
		}
	}
	if err == nil {
		err = c.add(sub, inner)
	}
	if err != nil {
		c.diff.note("What changed inside the submodule %q cannot be shown: %s", inner.within, plainLine(err.Error()))
	}
}
