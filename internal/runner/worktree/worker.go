package worktree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/internal/runner/sandbox"
)

// history is what a worker has done with git in one repository.
type history struct {
	// head is "" on a branch that has no commit. merging is what an unfinished merge takes in.
	head    string
	merging []string
	// made has every commit that the worker made, even those that it has since dropped.
	made []git.Commit
	// strays are those that it set aside and did not drop: on another branch, in a stash, or on no branch.
	strays []stray
	// index is nil if it is as the worker got it.
	index []git.Entry
	// busyWorktrees are those that it added, and left changes in.
	busyWorktrees []string
}

type stray struct{ commit, where string }

// readHistory reads a repository that a worker has written to, and copies its commits to the clone.
func (t *Tree) readHistory(gitDir string) (h history, err error) {
	restore, err := t.distrust(gitDir)
	if err != nil {
		return h, err
	}
	defer func() { err = errors.Join(err, restore()) }()
	workers := t.asWorker(gitDir, t.record)
	for _, record := range foldersIn(filepath.Join(gitDir, "worktrees")) {
		dir := folderOf(record)
		if t.Sandboxed && !sandbox.Within(t.Dir, dir) { // it was temporary, or is someone else's
			continue
		}
		if isFolder(dir) && hasChanges(t.asWorker(record, dir)) {
			h.busyWorktrees = append(h.busyWorktrees, dir)
		}
	}

	h.merging = strings.Fields(readFile(filepath.Join(gitDir, "MERGE_HEAD")))
	h.head = t.headIfUnmoved(gitDir)
	if h.head == "" {
		h.head = workers.Resolve("HEAD^{commit}")[0]
	}
	if index := readFile(filepath.Join(gitDir, "index")); gitDir == t.WorkersGit && index != readFile(filepath.Join(t.record, "index")) {
		h.index, _ = workers.Index() // without it, the files still say nearly everything
	}
	var given []string
	for _, id := range t.lentCommits() {
		given = append(given, "^"+id)
	}
	// What is on a remote's branch is not the worker's, unless it pushed there.
	selection := []string{"--ignore-missing", "--stdin", "--all", "--reflog", "--not"}
	for _, branch := range pushedBranches(gitDir) {
		selection = append(selection, "--exclude="+branch)
	}
	if h.head != t.Head || hasObjects(gitDir) {
		if h.made, err = workers.Reading(git.Lines(given)).Commits(append(selection, "--remotes")...); err != nil {
			return h, err
		}
	}
	if len(h.made) > 0 {
		if h.strays, err = findStrays(workers, gitDir); err != nil {
			return h, err
		}
	}
	if gitDir != t.WorkersGit { // of a repository that it only cloned, nothing is needed
		return h, t.copyCommits(gitDir, tipsOf(h.made))
	}
	return h, errors.Join(t.takeLargeFiles(), t.copyCommits(gitDir, slices.Concat(tipsOf(h.made), h.merging, []string{h.head})))
}

// hasObjects is false for a repository that only borrows, as a worker's does until git stores something there.
func hasObjects(gitDir string) bool {
	return slices.ContainsFunc(foldersIn(filepath.Join(gitDir, "objects")), func(path string) bool { return filepath.Base(path) != "info" })
}

func hasChanges(g git.Git) bool {
	changes, err := g.Line("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	return err != nil || changes != ""
}

// isAsFetched reports whether a folder that a worker has checked out holds a commit of its remote's, and no more.
func (t *Tree) isAsFetched(dir, commit string) bool {
	gitDir := gitDirOf(dir)
	if inside, err := filepath.Rel(t.WorkersGit, gitDir); err != nil || !filepath.IsLocal(inside) {
		return false
	}
	if _, err := t.distrust(gitDir); err != nil { // for good, since the worker is done with it
		return false
	}
	workers := t.asWorker(gitDir, dir)
	own, err := workers.Commits("--all", "--reflog", "--not", "--remotes", "--tags", commit)
	return err == nil && len(own) == 0 && workers.Resolve("HEAD")[0] == commit && !hasChanges(workers)
}

// pushedBranches returns the remotes' branches that a worker has pushed to, each as REMOTE/BRANCH.
func pushedBranches(gitDir string) (branches []string) {
	_ = fs.WalkDir(os.DirFS(filepath.Join(gitDir, "logs", "refs", "remotes")), ".", func(name string, _ fs.DirEntry, _ error) error {
		if slices.ContainsFunc(readReflog(gitDir, "refs/remotes/"+name), func(m move) bool { return strings.HasPrefix(m.why, "update by push") }) {
			branches = append(branches, name)
		}
		return nil
	})
	return branches
}

// WorkerFetched reports whether the worker may have a newer base than it was given.
func (t *Tree) WorkerFetched() bool { return exists(t.workers("logs", "refs", "remotes")) }

// headIfUnmoved saves running git for a worker that has not.
func (t *Tree) headIfUnmoved(gitDir string) string {
	head := readFile(filepath.Join(gitDir, "HEAD"))
	if t.Branch != "" && head == "ref: "+git.Heads+t.Branch+"\n" {
		head = readFile(filepath.Join(gitDir, git.Heads, t.Branch))
	}
	if head != t.Head+"\n" {
		return ""
	}
	return t.Head
}

// distrust puts plain settings in a worker's repository until restore is called. Its own could have git run a program.
func (t *Tree) distrust(gitDir string) (restore func() error, err error) {
	if err := t.removeLinks(gitDir); err != nil {
		return nil, err
	}
	path := filepath.Join(gitDir, "config")
	own := readFile(path)
	if exists(filepath.Join(gitDir, "commondir")) {
		return nil, fmt.Errorf("%s is a part of another repository", gitDir)
	}
	return func() error { return writeFile(path, own, 0o666) }, writeFile(path, t.plainSettings(gitDir), 0o666)
}

func findStrays(workers git.Git, gitDir string) (strays []stray, err error) {
	branches, err := workers.Refs(git.Heads)
	for _, branch := range branches {
		strays = append(strays, stray{branch.ID, "on the branch " + strings.TrimPrefix(branch.Name, git.Heads)})
	}
	for _, move := range readReflog(gitDir, "refs/stash") {
		strays = append(strays, stray{move.to, "in a stash"})
		if untracked := workers.Resolve(move.to + "^3")[0]; untracked != "" {
			strays = append(strays, stray{untracked, "in a stash"})
		}
	}
	for _, move := range readReflog(gitDir, "HEAD") {
		if move.from != move.to && strings.HasPrefix(move.why, "checkout: moving from "+move.from+" to ") {
			strays = append(strays, stray{move.from, "on no branch"})
		}
	}
	return strays, err
}

// move is a line of a reflog.
type move struct{ from, to, why string }

func readReflog(gitDir, ref string) (moves []move) {
	for line := range strings.Lines(readFile(filepath.Join(gitDir, "logs", ref))) {
		about, why, _ := strings.Cut(line, "\t")
		if ids := strings.Fields(about); len(ids) >= 2 {
			moves = append(moves, move{ids[0], ids[1], why})
		}
	}
	return moves
}

// copyCommits fetches a worker's commits, which checks that each is well formed.
func (t *Tree) copyCommits(gitDir string, wanted []string) error {
	wanted = slices.DeleteFunc(wanted, func(id string) bool { return id == "" || id == t.Head || id == t.Merging })
	if len(wanted) == 0 {
		return nil
	}
	if i := slices.IndexFunc(wanted, func(id string) bool { return strings.Trim(id, "0123456789abcdef") != "" }); i >= 0 {
		return fmt.Errorf("the worker's MERGE_HEAD has %q, which is no commit", wanted[i])
	}
	// Only version 2 of the protocol gives a commit that no ref names.
	local := t.clone.Setting("protocol.version=2", "protocol.file.allow=always").Reading(git.Lines(wanted))
	// The check wants every file that a commit names, which a partial clone does not have.
	local = local.Setting("fetch.fsckObjects=" + strconv.FormatBool(!t.clone.IsPartial()))
	fetch := []string{"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--stdin"}
	if err := local.Run(slices.Concat(fetch, t.fetchOptions(), []string{gitDir})...); err != nil {
		return err
	}
	// A fetch from a shallow repository can succeed, and still leave a commit without its parents.
	return t.clone.Reading(git.Lines(wanted)).Run("rev-list", "--quiet", "--stdin", "--not", t.Head)
}

// tipsOf returns the commits that are no other's parent.
func tipsOf(commits []git.Commit) (tips []string) {
	isParent := map[string]bool{}
	for _, commit := range commits {
		for _, parent := range commit.Parents {
			isParent[parent] = true
		}
	}
	for _, commit := range commits {
		if !isParent[commit.ID] {
			tips = append(tips, commit.ID)
		}
	}
	return tips
}

// split returns the commits that the worker made which are in the history of where it ended, and those that are not.
func (h history) split() (taken, left []git.Commit) {
	reached := map[string]bool{h.head: true}
	for _, id := range h.merging {
		reached[id] = true
	}
	for _, commit := range slices.Backward(h.made) {
		for _, parent := range commit.Parents {
			reached[parent] = reached[parent] || reached[commit.ID]
		}
	}
	for _, commit := range h.made {
		if reached[commit.ID] {
			taken = append(taken, commit)
		} else {
			left = append(left, commit)
		}
	}
	return taken, left
}

// keepCommits keeps the commits of the repository in a folder, whose history is no part of the work.
func (t *Tree) keepCommits(saved *Saved, gitDir, folder string) error {
	if !exists(filepath.Join(gitDir, "HEAD")) {
		return nil
	}
	h, err := t.readHistory(gitDir)
	if err != nil || len(h.made) == 0 {
		return err
	}
	tips := tipsOf(h.made)
	saved.kept("The commits of the repository that was in %s are no part of the work. They are kept as %s.", t.named(folder), t.whereKept(tips))
	return t.keep(tips)
}
