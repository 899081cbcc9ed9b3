package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/wire"
)

// Whole is all of a feature's cards, merged with the newest base. It moves no ref, and pushes nothing.
type Whole struct {
	Workspace
	Base string
	// Merged is what the merge changes in the base. After a Conflict it has only the base's commit.
	Merged   Changes
	Conflict *wire.WholeConflict
}

// OpenWhole merges some cards. With files, it also checks the merge out. It takes none of the cards' own locks.
func (s *Site) OpenWhole(ctx context.Context, r Request, cards []wire.WholeCard, files bool) (*Whole, error) {
	repository, err := s.repoOf(r)
	if err != nil {
		return nil, err
	}
	w, b := &Whole{}, &Branch{repo: repository}
	w.Dir, w.Env = s.own("worktrees", cardName(r.Task)+"-whole"), repository.Identity
	if err = s.holdWorktree(ctx, &w.Workspace, r); err == nil {
		err = w.merge(ctx, b, r, cards)
	}
	if err == nil && files && w.Conflict == nil {
		err = w.checkOut(ctx, b, r)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Whole) merge(ctx context.Context, b *Branch, r Request, cards []wire.WholeCard) error {
	var parts []addition
	err := b.repo.withLock(ctx, func() (err error) {
		parts, err = b.fetchWhole(ctx, r, cards)
		return err
	})
	if err != nil {
		return err
	}
	w.Base, w.Merged.BaseCommit = b.Base, b.BaseTip
	joined := b.BaseTip
	for i, part := range parts {
		joined, err = b.join([]addition{{joined, b.Base}, part})
		if conflict, conflicts := errors.AsType[*Conflict](err); conflicts {
			w.Conflict = b.blame(cards[:i+1], parts[:i+1], conflict.Files)
			return nil
		}
		if err != nil {
			return err
		}
	}
	// The server finds a diff by its commit, and the top card of a stack has one of its own.
	if w.Merged.Commit, err = b.repo.Commit(joined+"^{tree}", []string{joined}, "Merge the feature for review"); err != nil {
		return err
	}
	whole, err := b.compare(b.BaseTip, w.Merged.Commit)
	w.Merged.Diff, w.Merged.Contents = whole.diff.bytes(), whole.contents
	return err
}

func (b *Branch) fetchWhole(ctx context.Context, r Request, cards []wire.WholeCard) (parts []addition, err error) {
	var baseRef string
	if b.Base, baseRef, err = b.repo.FetchBase(ctx, r.Checkout.BaseBranch); err != nil {
		return nil, err
	}
	for _, card := range cards {
		commit := b.repo.Find(ctx, card.Commit, card.Branch)
		if commit == "" {
			return nil, fmt.Errorf("the work of #%d is commit %s, which %s does not have; start every runner with --push", card.Number, card.Commit, b.repo.Dir)
		}
		if err := b.repo.Deepen(ctx, b.Base, commit); err != nil {
			return nil, err
		}
		parts = append(parts, addition{commit, fmt.Sprintf("the work of #%d", card.Number)})
	}
	b.BaseTip = b.repo.Resolve(baseRef)[0]
	return parts, nil
}

// blame finds what the last of some cards conflicts with. It passes over a card that only stands on one of those.
func (b *Branch) blame(cards []wire.WholeCard, parts []addition, files []string) *wire.WholeConflict {
	last := len(cards) - 1
	conflicts := func(other string) bool {
		_, files, _ := b.repo.TrialMerge(other, parts[last].commit) // a merge that fails names nobody
		return len(files) > 0
	}
	conflict := &wire.WholeConflict{Card: cards[last].Number, Files: files, Base: conflicts(b.BaseTip)}
	if conflict.Base {
		return conflict
	}
	var named []string
	for i, part := range parts[:last] {
		onNamed := slices.ContainsFunc(named, func(commit string) bool { return b.repo.Contains(part.commit, commit) })
		if !onNamed && conflicts(part.commit) {
			named, conflict.With = append(named, part.commit), append(conflict.With, cards[i].Number)
		}
	}
	return conflict
}

func (w *Whole) checkOut(ctx context.Context, b *Branch, r Request) error {
	err := b.repo.withLock(ctx, func() (err error) {
		b.tree, err = b.repo.throwaway(w.Dir, w.Merged.Commit, b.BaseTip, r.Note)
		return err
	})
	if err != nil {
		return err
	}
	w.tree, w.cleanUp = b.tree, b.close
	_, err = b.repo.furnish(ctx, b.tree, r.Note)
	return err
}
