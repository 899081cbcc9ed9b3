package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/internal/runner/worktree"
)

// openBranch puts the card's branch at w.Dir, with all that it must start from.
func (s *Site) openBranch(ctx context.Context, w *Workspace, r Request, repository repo) error {
	if err := s.holdWorktree(ctx, w, r); err != nil {
		return err
	}
	if err := repository.shared().hold(ctx, w, r, cardName(r.Task), "another runner to leave the card's branch"); err != nil {
		return err
	}
	b := &Branch{repo: repository}
	tell := func(format string, args ...any) { b.earlier = append(b.earlier, fmt.Sprintf(format, args...)) }
	var from origin
	err := repository.withLock(ctx, func() (err error) {
		for _, dir := range append(worktree.OfCard(repository.Clone, cardName(r.Task)), w.Dir) {
			if err := repository.vacate(dir, tell); err != nil {
				return err
			}
		}
		if from, err = b.locate(ctx, r); err != nil {
			return err
		}
		purpose := worktree.Purpose{
			Card: cardName(r.Task), Branch: b.Name, Base: b.BaseTip, Resumed: from.tip,
			Message: fmt.Sprintf("%s\n\nCard %d.", subject(r.Task), r.Task.Number),
		}
		b.tree, err = worktree.Make(repository.Clone, w.Dir, from.commit, purpose)
		return repository.explainCheckout(b.Name, err)
	})
	if err != nil {
		return err
	}
	w.tree, w.cleanUp = b.tree, b.close
	if err := b.takeIn(r, from); err != nil {
		b.unwanted = from.tip == "" // a dependency may be removed before the next try
		return err
	}
	if b.tree.Job, err = json.Marshal(b.job); err != nil {
		return err
	}
	inSubmodules, err := repository.furnish(ctx, b.tree, r.Note)
	b.Conflicts = append(b.Conflicts, inSubmodules...)
	w.Branch, w.Changes, w.Env, w.GitDirs = b, b.changes, repository.Identity, b.tree.GitDirs()
	return err
}

// explainCheckout adds the fix to an error, if it is that someone has the branch checked out.
func (r repo) explainCheckout(branch string, err error) error {
	if err == nil {
		return nil
	}
	if where, _ := r.Line("for-each-ref", "--format=%(worktreepath)", git.Heads+branch); where != "" {
		return fmt.Errorf("the branch %s is checked out in %s; whoever is there should switch away from it, or use git switch --detach", branch, where)
	}
	return err
}

// takeIn merges the additions, and then the footing, or the base if the work came back from landing. It leaves the
// conflicts of that last merge to the worker.
func (b *Branch) takeIn(r Request, from origin) (err error) {
	into := b.Base
	if from.tip != "" {
		into = b.Name
	}
	for _, more := range from.additions {
		conflicts, err := b.tree.Merge(more.commit, "--ff", "--message", "Merge "+strings.Replace(more.what, "#", "card ", 1))
		if len(conflicts) > 0 {
			return errors.Join(b.tree.AbortMerge(), &Conflict{
				What: fmt.Sprintf("merging %s with %s", more.what, into), Files: conflicts,
				Fix: fmt.Sprintf("merge them by hand on the branch %s, or remove a dependency, and then unblock the card", b.Name),
			})
		}
		if into += " and " + more.what; err != nil {
			return err
		}
	}
	if from.tip == "" && !b.InRepo {
		b.Start = b.tree.Head
	}
	if b.Graft != "" {
		return b.takeFooting(r)
	}
	if b.MustResolve {
		b.Conflicts, err = b.tree.Merge(b.BaseTip, "--ff", "--message", "Merge "+b.Base+" into "+b.Name)
	}
	return err
}

// Conflict is work that only a person or an agent can merge.
type Conflict struct {
	What  string // what could not be merged into what
	Files []string
	Fix   string
	// Below means that it is between the cards that this one stands on, or between one of them and the base.
	Below bool
}

func (c *Conflict) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%s conflicts in %s; %s", c.What, git.List(c.Files), c.Fix), "; ")
}
