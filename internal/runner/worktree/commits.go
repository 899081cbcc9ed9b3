package worktree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/git"
)

// adoptCommits returns the commits on which the worker ended. Its own are made again where they must be: to be
// signed, or to leave out what must not be pushed. final is the tree that is being saved.
func (t *Tree) adoptCommits(h history, final string) (tips []string, err error) {
	taken, _ := h.split()
	replaced := map[string]string{}
	now := func(ids []string) (current []string) {
		for _, id := range ids {
			current = append(current, cmp.Or(replaced[id], id))
		}
		return current
	}
	for _, commit := range taken {
		edits, _, err := t.undoSetUp(commit.ID)
		if err == nil {
			err = t.undoPassingSubmodules(edits, commit.ID, final)
		}
		if err != nil {
			return nil, err
		}
		parents := now(commit.Parents)
		if len(edits) == 0 && !t.clone.Signs && slices.Equal(parents, commit.Parents) {
			continue
		}
		tree, err := t.edit(commit.ID+"^{tree}", edits)
		if err != nil {
			return nil, err
		}
		if replaced[commit.ID], err = t.clone.Recommit(commit.ID, tree, parents); err != nil {
			return nil, err
		}
	}
	return now(append([]string{cmp.Or(h.head, t.Head)}, h.merging...)), nil
}

// undoPassingSubmodules adds edits so that a commit on the way points a submodule only where the start, the base or
// the final tree does. Any other commit would never reach a remote.
func (t *Tree) undoPassingSubmodules(edits git.Edits, commit, final string) error {
	changes, err := t.clone.Changes(t.Head, commit)
	for _, change := range changes {
		if !change.New.IsSubmodule() {
			continue
		}
		if id := change.New.ID; id != t.clone.SubmoduleAt(final, change.Path) && id != t.clone.SubmoduleAt(t.Base, change.Path) {
			edits[change.Path] = change.Old
		}
	}
	return err
}

// keepLeftCommits keeps the worker's commits that are not in the history of its work, and names those that hold
// anything which the work lacks.
func (t *Tree) keepLeftCommits(saved *Saved, h history, files string) error {
	taken, left := h.split()
	if len(left) == 0 {
		return nil
	}
	seen, err := t.versionsIn(taken)
	if err != nil {
		return err
	}
	named := map[string]bool{}
	for _, stray := range h.strays {
		if named[stray.commit] || !slices.ContainsFunc(left, func(c git.Commit) bool { return c.ID == stray.commit }) {
			continue
		}
		named[stray.commit] = true
		lacking, err := t.lacking(stray.commit, h, files, seen)
		if err != nil {
			return err
		}
		if len(lacking) > 0 {
			saved.Missing = append(saved.Missing, fmt.Sprintf("it left changes to %s %s, and not on the card's branch; they are kept as %s",
				git.List(lacking), stray.where, t.whereKept([]string{stray.commit})))
		}
	}
	tips := tipsOf(left)
	var dropped []string
	for _, tip := range tips {
		if named[tip] {
			continue
		}
		if lacking, err := t.lacking(tip, h, files, seen); err != nil || len(lacking) > 0 {
			dropped = append(dropped, tip)
		}
	}
	if len(dropped) > 0 {
		saved.kept("What the worker committed and then dropped or rewrote is kept as %s.", t.whereKept(dropped))
	}
	return t.keep(tips)
}

// version is a file as some commit has it.
type version struct {
	path string
	git.Object
}

// versionsIn returns what some commits have changed files to, and what the set-up has.
func (t *Tree) versionsIn(commits []git.Commit) (map[version]bool, error) {
	all, err := t.clone.Changes(t.BeforeSetUp, t.AfterSetUp)
	for i := 0; i < len(commits) && err == nil; i++ {
		var changes []git.Change
		changes, err = t.clone.Changes(t.Head, commits[i].ID)
		all = append(all, changes...)
	}
	seen := map[version]bool{}
	for _, change := range all {
		seen[version{change.Path, change.New}] = true
	}
	return seen, err
}

// lacking returns the files that a commit changed to something which the work has not had at any point. There are
// none if the worker went on to squash it, pick it or apply it.
func (t *Tree) lacking(commit string, h history, files string, seen map[version]bool) (paths []string, err error) {
	forks := t.clone.Forks(commit, cmp.Or(h.head, t.Head))
	if len(forks) == 0 {
		empty, err := t.clone.EmptyTree()
		if forks = []string{empty}; err != nil {
			return nil, err
		}
	}
	own, err := t.clone.Changes(forks[0], commit)
	if err != nil {
		return nil, err
	}
	changes, err := t.clone.Changes(commit, files)
	differing := git.ByPath(changes)
	for _, change := range own {
		if _, differs := differing[change.Path]; differs && !seen[version{change.Path, change.New}] {
			paths = append(paths, t.named(change.Path))
		}
	}
	return paths, err
}

// KeptRef returns the ref that holds on to a commit which is on none of a card's branches.
func KeptRef(card, commit string) string { return "refs/planboard/kept/" + card + "-" + commit[:8] }

func (t *Tree) keep(commits []string) error {
	var orders []string
	for _, commit := range commits {
		orders = append(orders, "update "+KeptRef(t.Card, commit)+" "+commit)
	}
	return t.clone.Reading(git.Lines(orders)).Run("update-ref", "--stdin")
}

func (t *Tree) whereKept(commits []string) string {
	var short []string
	for _, commit := range commits {
		short = append(short, commit[:12])
	}
	noun := "commit"
	if len(commits) > 1 {
		noun = "commits"
	}
	return strings.Join([]string{noun, git.List(short), "in", t.clone.Dir}, " ")
}
