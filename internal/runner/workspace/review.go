package workspace

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

// OpenReview prepares a copy of some work for a review, which Close or the run's folder throws away. It takes none of
// the card's own locks, so the card's next attempt never waits for it.
func (s *Site) OpenReview(ctx context.Context, r Request, work wire.Handoff) (*Workspace, error) {
	w := &Workspace{}
	kind, path, _ := strings.Cut(r.Task.Workspace, ":")
	err := s.openToRead(ctx, w, r, kind, path, func(ctx context.Context, w *Workspace, r Request, repository repo) error {
		return s.openReviewed(ctx, w, r, repository, work)
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("workspace %s: %w", r.Task.Workspace, err), w.Close())
	}
	return w, nil
}

// openReviewed checks out exactly the work's commit, on no branch.
func (s *Site) openReviewed(ctx context.Context, w *Workspace, r Request, repository repo, work wire.Handoff) error {
	if work.Commit == "" {
		return errors.New("the work has no commit to check out")
	}
	w.Dir, w.Env = s.own("worktrees", cardName(r.Task)+"-review"), repository.Identity
	if err := s.hold(ctx, w, r, w.Dir, "another run to leave "+w.Dir); err != nil {
		return err
	}
	b := &Branch{repo: repository}
	err := repository.withLock(ctx, func() error {
		base, baseRef, err := repository.FetchBase(ctx, r.Checkout.BaseBranch)
		if err != nil {
			return err
		}
		commit := repository.Find(ctx, work.Commit, work.Branch)
		if commit == "" {
			return fmt.Errorf("the work is commit %s, which %s does not have; start the runners that do the work with --push", work.Commit, repository.Dir)
		}
		if err := repository.Deepen(ctx, base, commit); err != nil {
			return err
		}
		b.tree, err = repository.throwaway(w.Dir, commit, repository.Resolve(baseRef)[0], r.Note)
		return err
	})
	if err != nil {
		return err
	}
	w.cleanUp = b.close
	_, err = repository.furnish(ctx, b.tree, r.Note)
	return err
}
