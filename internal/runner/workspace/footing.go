package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/wire"
)

// A card in a stack has a footing: one commit that holds the base and all the work below it. The card's branch holds that
// commit, and its diff is measured from it.

// layFooting finds or makes the footing that a run is to stand on. tip is the card's earlier work, or "".
func (b *Branch) layFooting(ctx context.Context, r Request, tip string) error {
	if r.Checkout.AsPushed {
		b.Footing = b.Start
		return nil
	}
	below, err := b.findBelow(ctx, r.Checkout.Stack.On)
	if err != nil {
		return err
	}
	b.Footing, err = b.join(append([]addition{{b.BaseTip, b.Base}}, below...))
	if _, conflicts := err.(*Conflict); conflicts && len(below) > 0 && !needsNewestBase(r, tip) { //nolint:errorlint // join does not wrap it
		b.Footing, err = b.join(append(below, b.baseHeldBy(tip)...))
	}
	if err != nil {
		return err
	}
	if b.Start != "" && b.isAlike(b.Start, b.Footing, below) {
		b.Footing = b.Start
	}
	return b.graft(r.Checkout.Stack.Landed)
}

// needsNewestBase is false for a card that can go on without it, while the work below conflicts with it.
func needsNewestBase(r Request, tip string) bool {
	hasLandedDep := slices.ContainsFunc(r.Deps, func(dep wire.DepWork) bool { return dep.Landed && dep.Workspace == r.Task.Workspace })
	return len(r.Checkout.Stack.Landed) > 0 || r.Checkout.MergeBase || tip == "" && hasLandedDep
}

// baseHeldBy returns the commits of the base that some work has already.
func (b *Branch) baseHeldBy(tip string) (forks []addition) {
	if tip != "" {
		for _, fork := range b.repo.Forks(tip, b.BaseTip) {
			forks = append(forks, addition{fork, b.Base})
		}
	}
	return forks
}

func (b *Branch) findBelow(ctx context.Context, on []wire.Below) (below []addition, _ error) {
	for _, work := range on {
		commit := b.repo.Find(ctx, work.Commit, work.Branch)
		if commit == "" {
			return nil, fmt.Errorf("it stands on commit %s of #%d, which %s does not have; start every runner with --push", work.Commit, work.Number, b.repo.Dir)
		}
		if err := b.repo.Deepen(ctx, b.Base, commit); err != nil {
			return nil, err
		}
		below = append(below, addition{commit, fmt.Sprintf("the work of #%d", work.Number)})
	}
	return below, nil
}

// join returns a commit that holds all of some others. Its error may be a *Conflict.
func (b *Branch) join(parts []addition) (string, error) {
	joined, names := parts[0].commit, []string{parts[0].what}
	for _, part := range parts[1:] {
		switch {
		case b.repo.Contains(part.commit, joined):
			joined = part.commit
		case !b.repo.Contains(joined, part.commit):
			tree, conflicts, err := b.repo.TrialMerge(joined, part.commit)
			if len(conflicts) > 0 {
				return "", &Conflict{
					What: fmt.Sprintf("merging %s with %s", part.what, strings.Join(names, " and ")), Files: conflicts, Below: true,
					Fix: "settle that in the cards below, by landing one or by making it depend on the other",
				}
			}
			if err == nil {
				joined, err = b.repo.Commit(tree, []string{joined, part.commit}, "Merge "+strings.Replace(part.what, "#", "card ", 1))
			}
			if err != nil {
				return "", err
			}
		}
		names = append(names, part.what)
	}
	return joined, nil
}

// isAlike reports whether an earlier footing was made of the same commits as a new one, and so can stay.
func (b *Branch) isAlike(earlier, made string, below []addition) bool {
	if earlier == made {
		return true
	}
	differing, err := b.repo.Line("rev-list", "--max-count=1", "--no-merges", earlier+"..."+made, "--")
	lacks := func(part addition) bool { return !b.repo.Contains(earlier, part.commit) }
	return err == nil && differing == "" && b.repo.SameFiles(earlier, made) && !slices.ContainsFunc(below, lacks)
}

// graft makes the commit that the branch takes in. That is the footing, with any work below that was squashed as further
// parents. Git then merges from that work, and so neither conflicts with it nor brings back what it has since dropped.
func (b *Branch) graft(landed []string) (err error) {
	parents := []string{b.Footing}
	for _, commit := range landed {
		if id := b.repo.Resolve(commit + "^{commit}")[0]; id != "" && !b.repo.Contains(b.Footing, id) {
			parents = append(parents, id)
		}
	}
	if b.Graft = b.Footing; len(parents) > 1 {
		b.Graft, err = b.repo.Commit(b.Footing+"^{tree}", parents, "Note the cards below that have landed on "+b.Base)
	}
	return err
}

// takeFooting merges the footing into the branch. An update leaves no conflict in the worktree, since it has no worker.
func (b *Branch) takeFooting(r Request) (err error) {
	before := b.tree.Head
	b.Conflicts, err = b.tree.Merge(b.Graft, "--ff", "--message", "Merge what the card stands on")
	if len(b.Conflicts) > 0 && r.Update {
		conflict := &Conflict{What: "merging " + b.Merging, Files: b.Conflicts}
		if err := b.tree.AbortMerge(); err != nil {
			return err
		}
		return conflict
	}
	// A verdict names a commit, so one commit must never have two diffs.
	if err == nil && len(b.Conflicts) == 0 && b.tree.Head == before && before == b.earlierCommit && b.Footing != b.Start {
		err = b.tree.CommitNothing("Measure the card from another commit")
	}
	return err
}

// whatIsBelow names what a footing holds, for a worker that must resolve a conflict with it.
func whatIsBelow(base string, on []wire.Below) string {
	var cards []string
	for _, work := range on {
		cards = append(cards, fmt.Sprint("#", work.Number))
	}
	if len(cards) == 0 {
		return "the newest " + base
	}
	return "the newest work of " + git.List(cards)
}

// Moved reports whether the branch is at another commit than its last run left it at.
func (b *Branch) Moved() bool { return b.tree.Head != b.earlierCommit }

// SameChange reports whether some work is the card's earlier work with the footing merged in and no more, and changes the
// same lines as that did.
func (b *Branch) SameChange(changes Changes) (bool, error) {
	if b.earlierCommit == "" || b.Start == "" || !b.repo.SameFiles(changes.Commit, b.merged(b.earlierCommit, b.Graft)) {
		return false, nil
	}
	before, err := b.repo.EditsBetween(b.Start, b.earlierCommit)
	if err != nil {
		return false, err
	}
	after, err := b.repo.EditsBetween(changes.BaseCommit, changes.Commit)
	return err == nil && slices.Equal(before, after), err
}
