package board

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// A collision of two tasks is a fact about two commits. So no report ends it, and runners cannot undo each other's word: it
// ends when either task has another TrialCommit. One with the base follows the base, and only forward.

// CheckTrials accepts a runner's report.
func CheckTrials(in wire.Trials) error {
	if len(in.Tasks) > wire.MaxCollisions {
		return fault.Invalid("tasks", "too_many", "has %d entries; keep it to %d", len(in.Tasks), wire.MaxCollisions)
	}
	errs := []error{checkTried(in.Commit)}
	for i, trial := range in.Tasks {
		err := cmp.Or(checkTried(trial.Commit), checkConflicts(trial.Conflicts))
		if len(trial.Files) == 0 {
			err = fault.Invalid("files", "required", "is required; leave out a task that merges cleanly")
		}
		if !ident.Valid(trial.ID) {
			err = UnknownTask("id", trial.ID)
		}
		errs = append(errs, fault.Within(fmt.Sprintf("tasks[%d]", i), err))
	}
	if base := in.Base; base != nil {
		_, branch := cleanBranch("branch", base.Branch)
		err := cmp.Or(input.CheckFilled("branch", base.Branch), branch, checkTried(base.Commit), checkCommit("after", base.After), checkConflicts(base.Conflicts))
		errs = append(errs, fault.Within("base", err))
	}
	return cmp.Or(errs...)
}

func checkTried(commit string) error {
	return cmp.Or(input.CheckFilled("commit", commit), checkCommit("commit", commit))
}

func checkConflicts(c wire.Conflicts) error {
	if len(c.Files) > wire.MaxCollisionFiles {
		return fault.Invalid("files", "too_many", "has %d entries; keep it to %d, and count the rest in more_files", len(c.Files), wire.MaxCollisionFiles)
	}
	errs := []error{checkRange("more_files", c.MoreFiles, 0)}
	for _, file := range c.Files {
		errs = append(errs, input.CheckFilled("files", file), input.CheckChars("files", file, wire.MaxCollisionFileChars))
	}
	return cmp.Or(errs...)
}

// IsTried reports whether a trial of that commit says anything of the task as it is now.
func IsTried(task wire.Task, commit string) bool { return sameCommit(commit, task.TrialCommit()) }

// NoteCollisions records that one task's work conflicts with that of some others. It is taken on each of them.
type NoteCollisions struct {
	// added are the new collisions of each task, by its id.
	added map[string][]wire.Collision
}

// NewCollisions returns the action that records what is news among a task's trials. others must have the tasks that they name.
func NewCollisions(task wire.Task, trials []wire.TaskTrial, others []wire.Task) (NoteCollisions, error) {
	added := map[string][]wire.Collision{}
	for i, trial := range trials {
		at := slices.IndexFunc(others, func(other wire.Task) bool { return other.ID == trial.ID && other.PlanID == task.PlanID })
		if at < 0 {
			return NoteCollisions{}, UnknownTask(fmt.Sprintf("tasks[%d].id", i), trial.ID)
		}
		if other := others[at]; IsTried(other, trial.Commit) && task.MayCollideWith(other) {
			theirs := wire.Collision{ID: other.ID, Number: other.Number, Conflicts: trial.Conflicts}
			added[task.ID] = append(added[task.ID], theirs)
			added[other.ID] = []wire.Collision{{ID: task.ID, Number: task.Number, Conflicts: trial.Conflicts}}
			task = withAdded(task, theirs)
		}
	}
	return NoteCollisions{added}, nil
}

// Concerns reports whether the action changes a task.
func (a NoteCollisions) Concerns(task wire.Task) bool { return len(a.added[task.ID]) > 0 }

func (a NoteCollisions) take(s *step) error {
	s.Task, s.Did = withAdded(s.Task, a.added[s.Task.ID]...), wire.ActionNoteCollisions
	return nil
}

// withAdded keeps the collisions in order of number, which puts the base first.
func withAdded(task wire.Task, more ...wire.Collision) wire.Task {
	all := slices.Concat(task.Collisions, more)
	slices.SortFunc(all, func(a, b wire.Collision) int { return cmp.Compare(a.Number, b.Number) })
	return task.WithCollisions(all)
}

// NoteBaseTrial records whether a task's work conflicts with the base branch.
type NoteBaseTrial struct{ wire.BaseTrial }

func (a NoteBaseTrial) take(s *step) error {
	otherBranch := s.Policy.BaseBranch != "" && s.Policy.BaseBranch != a.Branch
	if s.Task.TrialCommit() == "" || otherBranch || a.After != s.Task.Work.BaseTried || a.Alike(s.Task.BaseCollision().Conflicts) {
		return nil
	}
	conflicts := len(a.Files) > 0
	s.Task, s.Did = WithoutCollision(s.Task, ""), wire.ActionNoteCollisions
	s.editWork(func(work *wire.TaskWork) { work.BaseTried, work.BaseConflicts = a.Commit, conflicts })
	if conflicts {
		s.Task = withAdded(s.Task, wire.Collision{Base: a.Branch, Conflicts: a.Conflicts})
	}
	return nil
}

// ForgetBaseTrial is for a task whose plan has taken another base branch.
type ForgetBaseTrial struct{}

func (ForgetBaseTrial) take(s *step) error {
	s.Task, s.Did = WithoutCollision(s.Task, ""), wire.ActionNoteCollisions
	s.editWork(func(work *wire.TaskWork) { work.BaseTried, work.BaseConflicts = "", false })
	return nil
}

// WithoutCollision returns a task without its collision with another, or with the base if the id is "".
func WithoutCollision(task wire.Task, id string) wire.Task {
	return task.WithCollisions(slices.DeleteFunc(slices.Clone(task.Collisions), func(c wire.Collision) bool { return c.ID == id }))
}

// EndsCollisions reports whether a change to a task, of whatever kind, makes the collisions that it has out of date.
func EndsCollisions(before, after wire.Task) bool {
	if len(after.Collisions) == 0 {
		return false
	}
	return before.TrialCommit() != after.TrialCommit() || before.Repo() != after.Repo() || len(before.StandsOn()) != len(after.StandsOn())
}

// MustMergeBase reports whether a task's next attempt starts by merging the newest base. One in a stack always does.
func MustMergeBase(task wire.Task) bool {
	if task.Stack != nil {
		return task.Stack.NeedsBase
	}
	return task.Work != nil && task.Work.BaseConflicts
}
