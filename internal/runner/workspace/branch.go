package workspace

import (
	"cmp"
	"context"
	"errors"

	"github.com/planboard-dev/planboard/internal/runner/clone"
	"github.com/planboard-dev/planboard/internal/runner/worktree"
)

// RunName says whose run a worktree is for.
type RunName struct{ ID, Plan, Agent string }

// job is all that describing a run's work takes. It is stored with the worktree, for when the runner is killed.
type job struct {
	Run RunName
	// Name is the card's branch, and Base the one that it is for.
	Name, Base string
	BaseTip    string
	// InRepo is false for worktree:, which has no base to reach. Its changes are measured from Start.
	InRepo bool
	Start  string
	// Deps are the dependencies' commits that have not landed.
	Deps        []string
	Reviewed    string // the commit that was last reviewed, if any was
	MustResolve bool   // the work conflicts with the base, came back from landing, or takes in what it stands on
	// Footing is what a card in a stack is measured from, and Graft the commit that brings it into the branch.
	Footing, Graft string
}

// Branch is a card's branch, checked out for one run.
type Branch struct {
	job
	// Conflicts are the files in which merging left conflicts for the worker, and Merging names what was merged.
	Conflicts []string
	Merging   string
	// OnRemote means that the remote has the branch.
	OnRemote bool

	// AsPushed means that it is the remote's branch, as a person has left it.
	AsPushed bool

	earlier []string // sentences about what earlier runs left
	// earlierCommit is the newest that a run has reported, or "".
	earlierCommit string
	repo          repo
	tree          *worktree.Tree
	checked       bool // a check has run since the work was saved
	unwanted      bool // the branch is new, and nothing on it is a worker's
}

// BeforeSetUp is called before the operator's set-up, so that what that changes is never taken for the work.
func (b *Branch) BeforeSetUp() error { return b.tree.NoteBeforeSetUp() }

// Begin hands the worktree to the worker.
func (b *Branch) Begin() error { return b.tree.Begin() }

// changes commits what is uncommitted, and describes the result.
func (b *Branch) changes() (changes Changes, err error) {
	err = b.repo.withLockAlways(func() error {
		if b.InRepo && b.tree.WorkerFetched() {
			b.refreshBase()
		}
		changes, err = b.describe(b.tree.Save())
		changes.Kept, b.earlier = append(changes.Kept, b.earlier...), nil
		return err
	})
	return changes, err
}

// refreshBase keeps what a worker has taken in from a newer base from counting as its change.
func (b *Branch) refreshBase() {
	if _, ref, err := b.repo.FetchBase(context.Background(), b.Base); err == nil {
		b.BaseTip = cmp.Or(b.repo.Resolve(ref)[0], b.BaseTip)
		b.tree.Base = b.BaseTip
	}
}

// ReadyForCheck makes git in the worktree show the saved work as committed.
func (b *Branch) ReadyForCheck() error {
	b.checked = true
	return b.tree.Show()
}

// WithAllStaged calls commit while git in the worktree shows all of the card's changes as staged. commit gets the
// message of the work's newest commit. What it changes in the folder counts as the worker's.
func (b *Branch) WithAllStaged(changes Changes, commit func(message string)) error {
	message, err := b.repo.Line("log", "--max-count=1", "--no-show-signature", "--format=%B", changes.Commit, "--")
	if err == nil {
		err = b.tree.ShowStaged(changes.BaseCommit)
	}
	if err != nil {
		return err
	}
	commit(message)
	return b.tree.Reopen()
}

func (b *Branch) delivery(changes Changes) clone.Delivery {
	return clone.Delivery{Commit: changes.Commit, From: changes.BaseCommit, Base: b.BaseTip, Branch: b.Name}
}

// Push sends the work to the branch on the remote, unless it is just the base. It returns the link that opens a
// pull request, if the remote has one.
func (b *Branch) Push(changes Changes) (link string, err error) {
	if changes.Commit == b.BaseTip {
		return "", nil
	}
	if err := b.repo.withLockAlways(func() error { return b.repo.Push(context.Background(), b.delivery(changes), b.Name) }); err != nil {
		return "", err
	}
	return b.repo.PullRequestURL(b.Base, b.Name), nil
}

// Unpushed returns the submodules that have work which only a push would get to their remotes. Its error may be a
// *clone.Broken.
func (b *Branch) Unpushed(changes Changes) (submodules []string, err error) {
	err = b.repo.withLockAlways(func() error {
		submodules, err = b.repo.Unpublished(context.Background(), b.delivery(changes))
		return err
	})
	return submodules, err
}

// close removes the worktree. It saves any work that a run which went wrong has not.
func (b *Branch) close() error {
	return b.repo.withLockAlways(func() (err error) {
		switch {
		case b.tree.Working:
			b.repo.recover(b.tree, func(string, ...any) {})
		case b.checked:
			err = b.tree.KeepLeftovers()
		}
		if err = errors.Join(err, b.tree.Remove()); err == nil && b.unwanted {
			err = b.repo.Run("branch", "--delete", "--force", b.Name)
		}
		return err
	})
}
