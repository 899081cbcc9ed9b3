package workspace

import (
	"context"
	"encoding/json"
	"os"

	"github.com/planboard-dev/planboard/internal/runner/worktree"
)

// Recover saves the work in the worktrees that killed runners left to their branches, and removes them.
func (s *Site) Recover(note worktree.Note) {
	entries, _ := os.ReadDir(s.own("worktrees"))
	noWait, cancel := context.WithCancel(context.Background())
	cancel()
	if err := s.endExposuresLeft(noWait); err != nil {
		note("%v", err)
	}
	for _, entry := range entries {
		dir := s.own("worktrees", entry.Name())
		held, err := s.acquire(noWait, dir, func() {})
		if err != nil {
			continue // a run has it
		}
		if repository, found := s.ownerOf(dir); found {
			if err := repository.withLockAlways(func() error { return repository.vacate(dir, note) }); err != nil {
				note("%v", err)
			}
		}
		held.release()
	}
}

// ownerOf returns the repository in which a runner made the worktree at dir. That of a repo: card is left to a runner
// that has it as a --repo, and so can sign its commits. One that cannot be saved is left to its card's next attempt,
// which says where it is.
func (s *Site) ownerOf(dir string) (repo, bool) {
	for _, repository := range s.repos {
		if left, ours := worktree.Find(repository.Clone, dir); ours {
			return repository, !left.Foreign()
		}
	}
	common := worktree.CloneOf(dir)
	if resolved, err := s.resolve(common); common == "" || err != nil || resolved != common {
		return repo{}, false
	}
	repository, err := s.openRepo(common)
	if err != nil {
		return repository, false
	}
	left, ours := worktree.Find(repository.Clone, dir)
	return repository, ours && !left.Foreign() && !branchOf(repository, left).InRepo
}

// recover saves a killed runner's work unless that runner had, and has it reported.
func (r repo) recover(left *worktree.Tree, note worktree.Note) {
	b := branchOf(r, left)
	if left.Unsaved() {
		left.Save()
	}
	changes, err := b.describe(*left.Saved)
	for _, missing := range changes.Missing {
		note("An earlier run's work is not all saved: %s.", missing)
	}
	if err != nil {
		note("The changes of a run whose runner was killed could not be recorded: %v", err)
	}
	if b.Run.ID != "" {
		r.site.Recovered(b.Run, changes)
	}
}

// branchOf returns the Branch that a worktree was made for.
func branchOf(repository repo, tree *worktree.Tree) *Branch {
	b := &Branch{repo: repository, tree: tree}
	_ = json.Unmarshal(tree.Job, &b.job) // a worktree of an earlier version has none
	return b
}
