package worktree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/clone"
	"github.com/planboard-dev/planboard/internal/runner/git"
)

// lentRefsFile, in the clone's record, lists the refs that the worker was given.
const lentRefsFile = "planboard-refs"

func (t *Tree) workers(name ...string) string {
	return filepath.Join(t.WorkersGit, filepath.Join(name...))
}

// makeWorkersGit writes the worker's repository as gitrepository-layout(5) describes it, which is quicker than the
// dozen commands that would do the same.
func (t *Tree) makeWorkersGit() error {
	common := t.clone.Common
	err := errors.Join(
		writeFile(t.workers("config"), t.plainSettings(t.WorkersGit)+t.workersSettings(), 0o666),
		writeFile(t.workers("objects", "info", "alternates"), filepath.Join(common, "objects")+"\n", 0o666),
		copyFile(filepath.Join(common, "shallow"), t.workers("shallow")),
		copyFile(filepath.Join(common, "info", "exclude"), t.workers("info", "exclude")),
		copyFile(filepath.Join(common, "info", "attributes"), t.workers("info", "attributes")),
		copyFile(filepath.Join(t.record, "info", "sparse-checkout"), t.workers("info", "sparse-checkout")),
		t.shareKeys(t.WorkersGit),
	)
	_ = fs.WalkDir(os.DirFS(filepath.Join(common, "hooks")), ".", func(name string, _ fs.DirEntry, _ error) error {
		if !strings.HasSuffix(name, ".sample") {
			err = errors.Join(err, copyFile(filepath.Join(common, "hooks", name), t.workers("hooks", name)))
		}
		return nil
	})
	return err
}

// plainSettings are all that git needs to read a worker's repository.
func (t *Tree) plainSettings(gitDir string) string {
	settings := "[core]\nrepositoryformatversion = 1\n[extensions]\n"
	if len(t.Head) == sha256Digits {
		settings += "objectformat = sha256\n"
	}
	if exists(filepath.Join(gitDir, "reftable")) {
		settings += "refstorage = reftable\n"
	}
	return settings
}

const sha256Digits = 64

// workersSettings are the clone's, but that the worker signs nothing: it has no key, and the runner signs for it.
func (t *Tree) workersSettings() string {
	settings := ""
	if clone.HasLFS() {
		settings = "[filter \"lfs\"]\nprocess = git-lfs filter-process\nclean = git-lfs clean -- %f\nsmudge = git-lfs smudge -- %f\nrequired = true\n"
	}
	if t.Sandboxed { // it keeps its large files to itself, and borrows the clone's
		settings += t.sandboxedSettings()
	} else {
		settings += fmt.Sprintf("[include]\npath = %s\npath = %s\n[lfs]\nstorage = %s\n",
			git.Quote(filepath.Join(t.clone.Common, "config")), git.Quote(filepath.Join(t.record, "config.worktree")), git.Quote(t.clone.LFSStorage()))
	}
	return settings + `[core]
bare = false
logAllRefUpdates = true
[commit]
gpgSign = false
[tag]
gpgSign = false
[gc]
auto = 0
[maintenance]
auto = false
`
}

// lend shows the worker's git what the runner's has: the index, any merge, and the clone's refs, with the branch at
// head. Whatever refs and reflogs it had are gone.
func (t *Tree) lend(head string) error {
	refs, err := t.clone.Refs("refs/heads/", "refs/remotes/", "refs/tags/")
	if err := errors.Join(err, t.checkReachable(t.WorkersGit)); err != nil {
		return err
	}
	var packed strings.Builder
	for _, ref := range refs {
		fmt.Fprintf(&packed, "%s %s\n", ref.ID, ref.Name)
	}
	for _, stale := range []string{"refs", "logs", "worktrees", "index", "index.lock", "HEAD.lock", "commondir", "MERGE_HEAD", "MERGE_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply", "sequencer"} {
		err = errors.Join(err, RemoveAll(t.workers(stale)))
	}
	if t.Branch != "" {
		err = errors.Join(err, writeFile(t.workers(git.Heads, t.Branch), head+"\n", 0o666))
		head = "ref: " + git.Heads + t.Branch
	}
	return errors.Join(err,
		os.MkdirAll(t.workers("refs", "heads"), 0o777),
		writeFile(t.workers("HEAD"), head+"\n", 0o666),
		writeFile(t.workers("packed-refs"), packed.String(), 0o666),
		writeFile(filepath.Join(t.record, lentRefsFile), packed.String(), 0o600),
		copyFile(filepath.Join(t.record, "index"), t.workers("index")),
		copyFile(filepath.Join(t.record, "MERGE_HEAD"), t.workers("MERGE_HEAD")),
		copyFile(filepath.Join(t.record, "MERGE_MSG"), t.workers("MERGE_MSG")),
		t.linkTo(t.WorkersGit),
	)
}

func (t *Tree) linkTo(gitDir string) error {
	return writeFile(filepath.Join(t.Dir, ".git"), "gitdir: "+gitDir+"\n", 0o666)
}

// TakeBack has git in the folder use the clone again, with none of the settings that a worker or a check has made.
// It is for a command that runs as the operator.
func (t *Tree) TakeBack() error { return t.linkTo(t.record) }

// lentCommits returns the objects that the worker's refs named when it began.
func (t *Tree) lentCommits() []string {
	ids := []string{t.Head}
	if t.Merging != "" {
		ids = append(ids, t.Merging)
	}
	for _, ref := range git.ParseRefs(readFile(filepath.Join(t.record, lentRefsFile))) {
		ids = append(ids, ref.ID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
