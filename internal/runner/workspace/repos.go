package workspace

import (
	"context"
	"errors"

	"github.com/planboard-dev/planboard/internal/text/branchname"

	"github.com/planboard-dev/planboard/internal/runner/clone"
)

// repo is a clone, with the lock that this machine's runs share for it.
type repo struct {
	*clone.Clone
	site *Site
}

// AddRepo maps the workspace repo:name to a clone.
func (s *Site) AddRepo(name string, c *clone.Clone) { s.repos[name] = repo{c, s} }

// openRepo opens a repository that a card names. Its settings may be a worker's, so git there gets no more of the
// operator's environment than a worker does.
func (s *Site) openRepo(dir string) (repo, error) {
	if err := s.checkUnexposed(dir); err != nil {
		return repo{}, err
	}
	operator := s.operator
	operator.Env = operator.WorkerEnv
	c, err := clone.Open(dir, operator)
	if err == nil {
		c.Signs = c.AsksForSigning() && c.TrySigning() == nil
	}
	return repo{c, s}, err
}

func (s *Site) repoOf(r Request) (repo, error) {
	found, known := s.repos[r.Task.Repo()]
	if !known {
		return found, errors.New("this runner has no --repo of that name")
	}
	return found, nil
}

// shared returns the locks of all the runners that use the clone.
func (r repo) shared() locks { return locks(r.Own("locks")) }

// withLock keeps this machine's other runs out: git can trip over a worktree that is half made, or a ref that two
// commands update.
func (r repo) withLock(ctx context.Context, change func() error) error {
	held, err := r.shared().acquire(ctx, "repository", func() {})
	if err != nil {
		return err
	}
	defer held.release()
	return change()
}

// withLockAlways is withLock for a change that must not be given up.
func (r repo) withLockAlways(change func() error) error {
	return r.withLock(context.Background(), change)
}

// Tips asks a repository's remote where the cards' branches are. It returns their commits, by branch.
func (s *Site) Tips(ctx context.Context, name string) (map[string]string, error) {
	return s.repos[name].Tips(ctx, branchname.Prefix+"*")
}
