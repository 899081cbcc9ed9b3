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
	r.Resumable = false
	kind, path, _ := strings.Cut(r.Task.Workspace, ":")
	err := s.openToRead(ctx, w, r, kind, path, func(ctx context.Context, w *Workspace, r Request, repository repo) error {
		w.Dir = s.own("worktrees", cardName(r.Task)+"-review")
		return s.openReviewed(ctx, w, r, repository, work)
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("workspace %s: %w", r.Task.Workspace, err), w.Close())
	}
	return w, nil
}

// OpenAnswer is OpenReview for the agent that did the work. The copy is where the work was done, so that the agent
// finds its session.
func (s *Site) OpenAnswer(ctx context.Context, r Request) (*Workspace, error) {
	if r.Task.Planning {
		return s.Open(ctx, r)
	}
	w := &Workspace{}
	err := s.hold(ctx, w, r, r.Task.ID, "the card's last worker to end")
	if kind, path, _ := strings.Cut(r.Task.Workspace, ":"); err == nil {
		err = s.openToRead(ctx, w, r, kind, path, s.openWhereDone)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("workspace %s: %w", r.Task.Workspace, err), w.Close())
	}
	return w, nil
}

func (s *Site) openWhereDone(ctx context.Context, w *Workspace, r Request, repository repo) (err error) {
	w.Dir = s.own("worktrees", cardName(r.Task))
	if path, isPath := strings.CutPrefix(r.Task.Workspace, "worktree:"); isPath {
		if w.Dir, _, err = s.placeWorktree(r, path); err != nil {
			return err
		}
	}
	var work wire.Handoff
	if r.Task.Work != nil {
		work = wire.Handoff{Branch: r.Task.Work.Branch, Commit: r.Task.ReviewedCommit()}
	}
	return s.openReviewed(ctx, w, r, repository, work)
}

// openReviewed checks out exactly the work's commit at w.Dir, on no branch.
func (s *Site) openReviewed(ctx context.Context, w *Workspace, r Request, repository repo, work wire.Handoff) error {
	if work.Commit == "" {
		return errors.New("the work has no commit to check out")
	}
	w.Env = repository.Identity
	if err := s.holdWorktree(ctx, w, r); err != nil {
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
	w.tree, w.cleanUp = b.tree, b.close
	_, err = repository.furnish(ctx, b.tree, r.Note)
	return err
}
