package worktree

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/git"
)

// ignoredFile, in the clone's record, lists the ignored files that were there when the worker began.
const ignoredFile = "planboard-ignored"

// NoteBeforeSetUp is called before the operator's set-up, so that what it changes is never taken for the work.
func (t *Tree) NoteBeforeSetUp() error {
	return t.each(func(t *Tree) (err error) {
		if t.BeforeSetUp, err = t.peek(nil); err != nil {
			return err
		}
		return t.mark()
	})
}

// noteAfterSetUp records what the set-up has done. Its submodules have had their turn.
func (t *Tree) noteAfterSetUp() (err error) {
	if err := errors.Join(t.adoptSettings(), t.followSetUp()); err != nil {
		return err
	}
	pointers := git.Edits{}
	for path, about := range t.Submodules {
		if !about.CheckedOut {
			continue
		}
		if inner, err := t.submoduleAt(path); err == nil {
			pointers[path] = git.Submodule(inner.Head)
		}
	}
	if t.AfterSetUp, err = t.peek(pointers); err != nil {
		return err
	}
	ignored, err := t.files().Output("ls-files", "-z", "--others", "--ignored", "--exclude-standard")
	return errors.Join(err, writeFile(filepath.Join(t.record, ignoredFile), string(ignored), 0o600), t.keepResolved())
}

// followSetUp starts the work from where the set-up has left HEAD, as by merging or by updating a submodule. Undoing
// those files instead would revert its commits.
func (t *Tree) followSetUp() error {
	h, err := t.readHistory(t.WorkersGit)
	if err != nil || h.head == "" || h.head == t.Head {
		return err
	}
	tips, err := t.adoptCommits(h, h.head)
	if err != nil {
		return err
	}
	t.BeforeSetUp, t.Given = t.clone.Resolve(tips[0] + "^{tree}")[0], tips[0]
	if err := t.moveTo(tips[0]); err != nil {
		return err
	}
	return t.show()
}

// keepResolved counts it as work that the set-up has resolved a conflict, as by making a lock file again.
func (t *Tree) keepResolved() error {
	changes, err := t.Changes(t.BeforeSetUp, t.AfterSetUp)
	resolved := git.Edits{}
	for _, change := range changes {
		if !change.Old.IsFile() {
			continue
		}
		if old, _ := t.Output("cat-file", "blob", change.Old.ID); git.HasConflict(old) {
			resolved[change.Path] = change.New
		}
	}
	if err == nil {
		t.BeforeSetUp, err = t.edit(t.BeforeSetUp, resolved)
	}
	return err
}

// adoptSettings has the runner commit as the set-up has told git to: through its filters, and without what it excludes.
func (t *Tree) adoptSettings() error {
	if err := t.removeLinks(t.WorkersGit); err != nil {
		return err
	}
	own, err := t.clone.Settings("--no-includes", "--file", t.workers("config"))
	if err != nil {
		return err
	}
	for key, value := range own {
		isOperators := t.Sandboxed && value == t.clone.Configured(key) // a sandboxed worker has copies of those
		if strings.HasPrefix(key, "filter.") && !strings.HasPrefix(key, "filter.lfs.") && !isOperators {
			t.SetUpSettings = append(t.SetUpSettings, t.clone.Confine(t.Dir, key, value))
		}
	}
	if keys := t.workers("git-crypt"); exists(keys) && !exists(filepath.Join(t.record, "git-crypt")) {
		err = os.Symlink(keys, filepath.Join(t.record, "git-crypt"))
	}
	return errors.Join(err, t.adoptPatterns("exclude", "core.excludesFile", "ignore"), t.adoptPatterns("attributes", "core.attributesFile", "attributes"))
}

// adoptPatterns puts the set-up's file in info/ after the operator's own, which a setting names or which has its usual
// name. A worktree cannot have an info/ of its own.
func (t *Tree) adoptPatterns(name, setting, usualName string) error {
	patterns := readFile(t.workers("info", name))
	if patterns == readFile(filepath.Join(t.clone.Common, "info", name)) {
		return nil
	}
	named, _ := t.clone.Line("config", "--type=path", setting)
	settings := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(os.Getenv("HOME"), ".config"))
	operators, _ := os.ReadFile(cmp.Or(named, filepath.Join(settings, "git", usualName)))
	both := filepath.Join(t.record, "planboard-"+name)
	t.SetUpSettings = append(t.SetUpSettings, setting+"="+both)
	return writeFile(both, string(operators)+"\n"+patterns, 0o600)
}

// files is for reading the folder's files, those outside a sparse checkout's folders too. The set-up's filters may be
// a worker's own programs, so they get a worker's environment.
func (t *Tree) files() git.Git {
	g := t.Setting("core.sparseCheckout=false").Setting(t.SetUpSettings...)
	if slices.ContainsFunc(t.SetUpSettings, func(setting string) bool { return strings.HasPrefix(setting, "filter.") }) {
		g.Env = t.clone.Operator.WorkerEnv
		return g.At(t.record, t.Dir)
	}
	return g
}
