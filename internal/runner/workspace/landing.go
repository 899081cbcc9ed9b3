package workspace

import (
	"context"
	"errors"
	"fmt"

	"github.com/planboard-dev/planboard/internal/text/branchname"

	"github.com/planboard-dev/planboard/internal/runner/clone"
)

// Landing is the putting of a card's accepted commit on the base branch. It keeps no state of its own: the remote
// says whether the work has landed, so a landing can be repeated after a crash at any point.
type Landing struct {
	Workspace
	Base string
	// BaseTip is the newest commit of the base, and Merged is that with the work in it, as of the last Merge.
	BaseTip, Merged string
	// Commit is the accepted one, and BranchTip where the card's branch is on the remote, or "".
	Commit, BranchTip string

	request      Request
	measuredFrom string
	merged       bool // an earlier Merge changed the base's files
	repo         repo
}

// Standing is what the base has of the accepted work.
type Standing int

// The standings that Merge finds.
const (
	NotLanded Standing = iota
	Landed             // by a merge or by a squash
	NoChange           // there is nothing to land
)

// OpenLanding waits until no other run on this machine is landing in the card's repository. measuredFrom is the
// commit against which the reviewer saw the work, if that is known.
func (s *Site) OpenLanding(ctx context.Context, r Request, measuredFrom string) (*Landing, error) {
	repository, err := s.repoOf(r)
	if err != nil {
		return nil, err
	}
	l := &Landing{request: r, measuredFrom: measuredFrom, repo: repository}
	l.Dir, l.Env = s.own("worktrees", "land-"+cardName(r.Task)), repository.Identity
	l.cleanUp = func() error {
		return repository.withLockAlways(func() error { return repository.vacate(l.Dir, r.Note) })
	}
	if err = repository.shared().hold(ctx, &l.Workspace, r, "landing", "another card to land"); err == nil {
		err = s.hold(ctx, &l.Workspace, r, l.Dir, "the card's last landing to end")
	}
	if err != nil {
		l.cleanUp = nil
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Merge puts the merge of the newest base and the accepted commit in Dir, unless the base has the work already. Its
// error may be a *Conflict or a *clone.Broken.
func (l *Landing) Merge(ctx context.Context) (standing Standing, err error) {
	err = l.repo.withLock(ctx, func() error {
		if err := l.fetch(ctx); err != nil {
			return err
		}
		standing, err = l.merge()
		return err
	})
	return standing, err
}

func (l *Landing) fetch(ctx context.Context) (err error) {
	task := l.request.Task
	var baseRef string
	if l.Base, baseRef, err = l.repo.FetchBase(ctx, l.request.Checkout.BaseBranch, branchname.Pattern(task)); err != nil {
		return err
	}
	if l.Commit = l.repo.Find(ctx, task.Landing.Commit, task.Landing.Branch); l.Commit == "" {
		return fmt.Errorf("the work is commit %s, which %s does not have; push its branch %s, and start every runner with --push",
			task.Landing.Commit, l.repo.Dir, task.Landing.Branch)
	}
	if err := l.repo.Deepen(ctx, l.Base, l.Commit); err != nil {
		return err
	}
	ids := l.repo.Resolve(baseRef, l.repo.Tracking(task.Landing.Branch))
	l.BaseTip, l.BranchTip = ids[0], ids[1]
	return nil
}

func (l *Landing) merge() (_ Standing, err error) {
	task := l.request.Task
	if err := l.checkReviewed(); err != nil {
		return NotLanded, err
	}
	if l.repo.Contains(l.BaseTip, l.Commit) {
		return l.alreadyThere(), nil
	}
	if l.tree, err = l.repo.throwaway(l.Dir, l.BaseTip, l.BaseTip, l.request.Note); err != nil {
		return NotLanded, err
	}
	message := fmt.Sprintf("Merge card %d: %s", task.Number, subject(task))
	if task.Landing.ApprovedBy != "" {
		message += "\n\nApproved by " + plainLine(task.Landing.ApprovedBy) + "."
	}
	conflicts, err := l.tree.Merge(l.Commit, "--no-ff", "--message", message)
	if len(conflicts) > 0 {
		return NotLanded, &Conflict{What: "merging the work into " + l.Base, Files: conflicts}
	}
	if l.Merged = l.tree.Head; err == nil && l.repo.SameFiles(l.Merged, l.BaseTip) {
		return l.alreadyThere(), nil
	}
	l.merged = true
	return NotLanded, err
}

// Squashed reports whether a commit of the base has the work's change without its commit.
func (l *Landing) Squashed(base string) bool { return !l.repo.Contains(base, l.Commit) }

// alreadyThere tells work that the base has from work that is none.
func (l *Landing) alreadyThere() Standing {
	if l.measuredFrom != "" && l.repo.SameFiles(l.Commit, l.measuredFrom) && !l.merged {
		return NoChange
	}
	return Landed
}

// checkReviewed refuses work that would bring commits which its diff left out, because the base had them then. The
// base may have been rewound since, or be another branch now.
func (l *Landing) checkReviewed() error {
	if l.measuredFrom == "" {
		return nil
	}
	unseen, _ := l.repo.Line("rev-list", "--max-count=1", "--no-merges", l.measuredFrom, "--not", l.BaseTip, "--")
	if unseen == "" {
		return nil
	}
	return &clone.Broken{Reason: fmt.Sprintf("the work holds commit %.12s, which is not on %s and was not in its diff; it needs another review, with that in the diff", unseen, l.Base)}
}

func (l *Landing) delivery() clone.Delivery {
	return clone.Delivery{Commit: l.Merged, From: l.BaseTip, Base: l.BaseTip, Branch: branchname.New(l.request.Task)}
}

// Complete makes sure that the remotes have all that the merge points at. With files, it also checks those out. Its
// error may be a *clone.Broken.
func (l *Landing) Complete(ctx context.Context, files bool) error {
	err := l.repo.withLock(ctx, func() error { return l.repo.SendContent(ctx, l.delivery()) })
	if err == nil && files {
		_, err = l.repo.furnish(ctx, l.tree, l.request.Note)
	}
	return err
}

// ForOperator readies the folder for a command that runs as the operator. That gets nothing which a sandboxed check wrote.
func (l *Landing) ForOperator(ctx context.Context) error {
	if l.tree.Sandboxed && l.request.Task.Check != "" {
		err := l.repo.withLock(ctx, func() (err error) {
			l.tree, err = l.repo.throwaway(l.Dir, l.Merged, l.BaseTip, l.request.Note)
			return err
		})
		if err == nil {
			_, err = l.repo.furnish(ctx, l.tree, l.request.Note)
		}
		if err != nil {
			return err
		}
	}
	return l.tree.TakeBack()
}

// Push makes Merged the base on the remote, which refuses if the base has moved.
func (l *Landing) Push() error {
	return l.repo.withLockAlways(func() error { return l.repo.Push(context.Background(), l.delivery(), l.Base) })
}

// DeleteBranch deletes the card's branch, unless it has moved on from the work that landed.
func (l *Landing) DeleteBranch() error {
	task := l.request.Task
	if !branchname.IsOf(task, task.Landing.Branch) { // any agent can report any name
		return nil
	}
	if l.BranchTip != "" && !l.repo.Contains(l.Commit, l.BranchTip) {
		return errors.New("it has commits that did not land")
	}
	return l.repo.withLockAlways(func() error { return l.repo.DeleteBranch(task.Landing.Branch, l.Commit) })
}
