package worktree

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/git"
)

// history is what a worker has done with git in one repository.
type history struct {
	// head is "" on a branch that has no commit. merging is what an unfinished merge takes in.
	head    string
	merging []string
	// made has every commit that the worker made, even those that it has since dropped.
	made []git.Commit
	// asides are those that it set aside and did not drop: on another branch, in a stash, or on no branch.
	asides []aside
	// index is nil if it is as the worker got it.
	index []git.Entry
}

type aside struct{ commit, where string }

// readHistory reads a repository that a worker has written to, and copies its commits to the clone.
func (t *Tree) readHistory(gitDir string) (h history, err error) {
	restore, err := t.distrust(gitDir)
	if err != nil {
		return h, err
	}
	defer func() { err = errors.Join(err, restore()) }()
	workers := git.Git{Dir: t.record, Env: t.clone.Operator.WorkerEnv}.At(gitDir, t.record).With("GIT_NO_REPLACE_OBJECTS=1")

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
	// What is on a remote's branch is not the worker's, or is safe there.
	h.made, err = workers.Reading(git.Lines(given)).Commits("--ignore-missing", "--stdin", "--all", "--reflog", "--not", "--remotes")
	if err != nil {
		return h, err
	}
	if len(h.made) > 0 {
		if h.asides, err = findAsides(workers, gitDir); err != nil {
			return h, err
		}
	}
	if gitDir != t.WorkersGit { // of a repository that it only cloned, nothing is needed
		return h, t.copyCommits(gitDir, tipsOf(h.made))
	}
	return h, t.copyCommits(gitDir, slices.Concat(tipsOf(h.made), h.merging, []string{h.head}))
}

// headIfUnmoved saves running git for a worker that has not.
func (t *Tree) headIfUnmoved(gitDir string) string {
	head := readFile(filepath.Join(gitDir, "HEAD"))
	if t.Branch != "" && head == "ref: "+git.Heads+t.Branch+"\n" {
		head = readFile(filepath.Join(gitDir, git.Heads, t.Branch))
	}
	if head != t.Start+"\n" {
		return ""
	}
	return t.Start
}

// distrust puts plain settings in a worker's repository until restore is called. Its own could have git run a program.
func (t *Tree) distrust(gitDir string) (restore func() error, err error) {
	path := filepath.Join(gitDir, "config")
	own := readFile(path)
	if exists(filepath.Join(gitDir, "commondir")) {
		return nil, fmt.Errorf("%s is a part of another repository", gitDir)
	}
	return func() error { return writeFile(path, own, 0o666) }, writeFile(path, t.plainSettings(gitDir), 0o666)
}

func findAsides(workers git.Git, gitDir string) (asides []aside, err error) {
	branches, err := workers.Refs(git.Heads)
	for _, branch := range branches {
		asides = append(asides, aside{branch.ID, "on the branch " + strings.TrimPrefix(branch.Name, git.Heads)})
	}
	for _, move := range readReflog(gitDir, "refs/stash") {
		asides = append(asides, aside{move.to, "in a stash"})
		if untracked := workers.Resolve(move.to + "^3")[0]; untracked != "" {
			asides = append(asides, aside{untracked, "in a stash"})
		}
	}
	for _, move := range readReflog(gitDir, "HEAD") {
		if move.from != move.to && strings.HasPrefix(move.why, "checkout: moving from "+move.from+" to ") {
			asides = append(asides, aside{move.from, "on no branch"})
		}
	}
	return asides, err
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
	wanted = slices.DeleteFunc(wanted, func(id string) bool { return id == "" || id == t.Start || id == t.Merging })
	if len(wanted) == 0 {
		return nil
	}
	if i := slices.IndexFunc(wanted, func(id string) bool { return strings.Trim(id, "0123456789abcdef") != "" }); i >= 0 {
		return fmt.Errorf("the worker's MERGE_HEAD has %q, which is no commit", wanted[i])
	}
	// Only version 2 of the protocol gives a commit that no ref names.
	local := t.clone.Setting("protocol.version=2", "protocol.file.allow=always", "fetch.fsckObjects=true").Reading(git.Lines(wanted))
	err := local.Run("fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--stdin", gitDir)
	if err != nil {
		return err
	}
	// A fetch from a shallow repository can succeed, and still leave a commit without its parents.
	return t.clone.Reading(git.Lines(wanted)).Run("rev-list", "--quiet", "--stdin", "--not", t.Start)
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
