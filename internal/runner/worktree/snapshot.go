package worktree

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/git"
)

// placeholder names an entry that is in the index only for a moment.
const placeholder = ".planboard-placeholder"

// followIndex makes the runner's index say what the worker's does, where the files cannot: of an ignored file that
// it added, of one outside a sparse checkout, and of a submodule's commit. It returns the index, by path.
func (t *Tree) followIndex(workers []git.Entry) (map[string]git.Entry, error) {
	if len(workers) == 0 && !t.Sparse && len(t.Submodules) == 0 {
		return nil, nil
	}
	own, err := t.files().Index()
	if err != nil {
		return nil, err
	}
	if len(workers) == 0 {
		workers = own
	}
	had, index, edits := entriesByPath(own), entriesByPath(workers), git.Edits{}
	var skip, look []string
	for path, entry := range index {
		// A repository that the worker made is no submodule: its files are the work.
		if _, known := t.Submodules[path]; entry.IsSubmodule() && !known && hasFiles(t.folder(path)) {
			delete(index, path)
			continue
		}
		edited := entry.Object != had[path].Object || had[path].Stage != git.Merged
		if edited {
			edits[path] = entry.Object
		}
		switch absent := entry.Skipped && !exists(t.folder(path)); {
		case absent && (edited || !had[path].Skipped):
			skip = append(skip, path)
		case !absent && !edited && had[path].Skipped:
			look = append(look, path)
		}
	}
	for path := range had {
		if _, kept := index[path]; !kept {
			edits[path] = git.Object{}
		}
	}
	if err := t.files().Stage(edits, t.Head); err != nil {
		return nil, err
	}
	for option, paths := range map[string][]string{"--skip-worktree": skip, "--no-skip-worktree": look} {
		if len(paths) > 0 && err == nil {
			err = t.files().Reading(strings.Join(paths, "\x00")).Run("update-index", "-z", option, "--stdin")
		}
	}
	return index, err
}

// entriesByPath takes our side of a conflict, if there is one.
func entriesByPath(entries []git.Entry) map[string]git.Entry {
	byPath := make(map[string]git.Entry, len(entries))
	for _, entry := range entries {
		if byPath[entry.Path].Stage != git.Ours {
			byPath[entry.Path] = entry
		}
	}
	return byPath
}

// snapshot adds all the folder's files to an index, and returns them as a tree. It also returns the folders that
// hold a repository of their own. If some files could not be added, it returns the tree and an error.
func (t *Tree) snapshot(g git.Git, submodules []string) (tree string, nested []string, err error) {
	if nested, err = t.openNested(g); err != nil {
		return "", nil, err
	}
	if submodules, err = t.pointersIn(g, submodules); err != nil {
		return "", nil, err
	}
	// Git would ask each submodule whether it has changed, and so run under the worker's settings.
	paths := []string{"."}
	for _, path := range submodules {
		paths = append(paths, ":(exclude,literal)"+path)
	}
	missed := g.Setting("core.safecrlf=false").Reading(strings.Join(paths, "\x00")).Run("add", "--all", "--ignore-errors", "--pathspec-from-file=-", "--pathspec-file-nul")
	if tree, err = g.Line("write-tree"); err != nil {
		return "", nil, errors.Join(missed, err)
	}
	return tree, nested, missed
}

// openNested has git treat each folder that holds a repository as a plain one, which it does once the index has
// anything in that folder. Otherwise it would record only that repository's commit, which no remote has.
func (t *Tree) openNested(g git.Git) (nested []string, err error) {
	for {
		untracked, err := g.Records("ls-files", "-z", "--others", "--exclude-standard")
		edits := git.Edits{}
		for _, path := range untracked {
			if folder, isRepository := strings.CutSuffix(path, "/"); isRepository && !slices.Contains(nested, folder) {
				nested, edits[path+placeholder] = append(nested, folder), git.Object{Mode: "100644", ID: t.Head}
			}
		}
		if err != nil || len(edits) == 0 {
			return nested, err
		}
		if err := g.Stage(edits, t.Head); err != nil {
			return nil, err
		}
	}
}

// peek returns the folder's files as a tree, with some submodules moved, and leaves the index as it is.
func (t *Tree) peek(pointers git.Edits) (string, error) {
	spare := filepath.Join(t.record, "planboard-index")
	defer os.Remove(spare)
	if err := copyFile(filepath.Join(t.record, "index"), spare); err != nil {
		return "", err
	}
	g := t.files().WithIndex(spare)
	if err := g.Stage(pointers, t.Head); err != nil {
		return "", err
	}
	tree, _, err := t.snapshot(g, t.submodulePaths())
	if tree != "" {
		err = nil // a file that cannot be added is the worker's to mend
	}
	return tree, err
}

// edit returns a tree with some paths changed.
func (t *Tree) edit(tree string, edits git.Edits) (string, error) {
	if len(edits) == 0 {
		return tree, nil
	}
	spare := filepath.Join(t.record, "planboard-index")
	defer os.Remove(spare)
	g := t.files().WithIndex(spare)
	if err := g.Run("read-tree", tree); err != nil {
		return "", err
	}
	if err := g.Stage(edits, t.Head); err != nil {
		return "", err
	}
	return g.Line("write-tree")
}
