package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/branchname"

	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/internal/runner/worktree"
	"github.com/planboard-dev/planboard/wire"
)

// origin is what a run starts from.
type origin struct {
	// tip is the card's earlier work, or "" if it has none. commit is that, or else where a new branch begins.
	tip, commit string
	additions   []addition
}

// addition is a commit that a card's branch must hold before work starts.
type addition struct{ commit, what string }

// copies are the commits at which a card's branch stands, or "".
type copies struct{ pushed, local, reported string }

// locate finds the base, the card's branch, and all that the branch must start from.
func (b *Branch) locate(ctx context.Context, r Request) (from origin, err error) {
	b.Run, b.InRepo, b.MustResolve = r.Run, r.Task.Repo() != "", r.Checkout.MergeBase && !r.Checkout.AsPushed
	has, err := b.findCopies(ctx, r)
	if err != nil {
		return from, err
	}
	if from, err = b.chooseTip(r, has); err != nil {
		return from, err
	}
	b.Merging = "the newest " + b.Base
	deps, err := depCommits(ctx, b.repo, r)
	if err != nil {
		return from, err
	}
	for _, dep := range deps {
		b.Deps = append(b.Deps, dep.commit)
	}
	if !r.Checkout.AsPushed {
		from.additions = append(from.additions, deps...)
	}
	for _, commit := range append([]string{from.tip}, b.Deps...) {
		if commit != "" && err == nil {
			err = b.repo.Deepen(ctx, b.Base, commit)
		}
	}
	from.commit = cmp.Or(from.tip, b.BaseTip)
	if from.tip == "" && len(deps) > 0 && !b.InRepo {
		from.commit = deps[0].commit
	}
	if from.tip != "" && err == nil {
		err = b.findStart(from.tip)
	}
	if stack := r.Checkout.Stack; stack != nil && err == nil {
		err = b.layFooting(ctx, r, from.tip)
		b.Merging, b.MustResolve = whatIsBelow(b.Base, stack.On), from.tip != "" && !r.Checkout.AsPushed
		from.commit = cmp.Or(from.tip, b.Footing)
	}
	return from, err
}

// findCopies fetches, and names the branch.
func (b *Branch) findCopies(ctx context.Context, r Request) (has copies, err error) {
	var baseRef string
	if b.Base, baseRef, err = b.repo.FetchBase(ctx, r.Checkout.BaseBranch, branchname.Pattern(r.Task)); err != nil {
		return has, err
	}
	if b.Name, err = b.repo.branchFor(r.Task); err != nil {
		return has, err
	}
	reported := func(commit string) string { return cmp.Or(commit, "refs/planboard/none") + "^{commit}" }
	ids := b.repo.Resolve(baseRef, b.repo.Tracking(b.Name), git.Heads+b.Name,
		reported(r.Checkout.Commit), reported(r.Checkout.ReviewedCommit), reported(r.Checkout.BaseCommit))
	has = copies{pushed: ids[1], local: ids[2], reported: ids[3]}
	b.BaseTip, b.Reviewed, b.Start = ids[0], ids[4], ids[5]
	b.earlierCommit, b.OnRemote = has.reported, has.pushed != ""
	b.AsPushed = r.Checkout.AsPushed && has.pushed != ""
	switch {
	case b.BaseTip == "":
		return has, fmt.Errorf("%s has no commit at %s to start from; make one, or set the plan's base branch", b.repo.Dir, b.Base)
	case b.AsPushed:
	case b.Reviewed == "" && r.Checkout.ReviewedCommit != "":
		return has, fmt.Errorf("its work so far is commit %s, which %s does not have; start every runner with --push, or retry the card and discard its work",
			r.Checkout.ReviewedCommit, b.repo.Dir)
	case has.reported == "" && r.Checkout.Commit != "":
		r.Note("The last attempt's commit %s is in another clone, so this one goes on without it.", r.Checkout.Commit)
	}
	return has, nil
}

// branchFor returns the card's branch on the remote, or else the one in the clone, or else a new name.
func (r repo) branchFor(task wire.Task) (string, error) {
	places := []string{r.Tracking(""), git.Heads}
	refs, err := r.Refs(places[0]+branchname.Pattern(task), places[1]+branchname.Pattern(task))
	for _, place := range places {
		for _, ref := range refs {
			if branch, isThere := strings.CutPrefix(ref.Name, place); isThere && branchname.IsOf(task, branch) {
				return branch, nil
			}
		}
	}
	return branchname.New(task), err
}

// chooseTip goes on from the newest copy of the branch.
func (b *Branch) chooseTip(r Request, has copies) (from origin, err error) {
	from.tip = cmp.Or(has.reported, b.Reviewed)
	switch {
	case has.pushed == "":
	case from.tip == "" || b.AsPushed || b.repo.Contains(has.pushed, from.tip):
		from.tip = has.pushed
	case !b.repo.Contains(from.tip, has.pushed):
		from.additions = []addition{{has.pushed, "what someone else put on the branch"}}
	}
	switch {
	case has.local == "" || has.local == has.pushed:
	case from.tip == "" || !b.AsPushed && b.repo.Contains(has.local, from.tip):
		from.tip = has.local
	case !b.repo.Contains(from.tip, has.local): // its runner was killed, and another clone went on without it
		kept := worktree.KeptRef(cardName(r.Task), has.local)
		r.Note("This clone had work that the card has since gone on without. It is kept as %s.", kept)
		err = b.repo.Run("update-ref", kept, has.local)
	}
	return from, err
}

// findStart checks that earlier work can be measured, and finds from where if no run has said.
func (b *Branch) findStart(tip string) error {
	fork, err := b.repo.Line(append([]string{"merge-base", tip, b.BaseTip}, b.Deps...)...)
	if err != nil {
		return fmt.Errorf("the branch %s shares no history with %s; retry the card and discard its work", b.Name, b.Base)
	}
	b.Start = cmp.Or(b.Start, fork)
	return nil
}

// depCommits leaves out work that has landed, and so is in the base, work in other repositories, and work that is in the
// card's footing.
func depCommits(ctx context.Context, repository repo, r Request) (deps []addition, err error) {
	for _, dep := range r.Deps {
		if dep.Commit == "" || dep.Landed || (wire.Task{Workspace: dep.Workspace}).Repo() != r.Task.Repo() {
			continue
		}
		if stack := r.Checkout.Stack; stack != nil && slices.ContainsFunc(stack.On, func(below wire.Below) bool { return below.ID == dep.TaskID }) {
			continue
		}
		commit := repository.Find(ctx, dep.Commit, dep.Branch)
		if commit == "" {
			return nil, fmt.Errorf("the work of #%d is commit %s, which %s does not have; push or fetch its branch %s, or remove the dependency",
				dep.Number, dep.Commit, repository.Dir, dep.Branch)
		}
		deps = append(deps, addition{commit, fmt.Sprintf("the work of #%d (%s)", dep.Number, dep.Branch)})
	}
	return deps, nil
}
