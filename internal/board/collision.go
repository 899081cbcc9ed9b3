package board

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/fault"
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

// NoteCollision records on a task that its work conflicts with another's. Taken on each of the two, it changes both or neither.
type NoteCollision struct {
	With wire.Task
	wire.Conflicts
}

func (a NoteCollision) take(s *step) error {
	if s.Task.MayCollideWith(a.With) {
		s.addCollision(wire.Collision{ID: a.With.ID, Number: a.With.Number, Conflicts: a.Conflicts})
	}
	return nil
}

// addCollision keeps the collisions in order of number, which puts the base first.
func (s *step) addCollision(collision wire.Collision) {
	all := append(slices.Clone(s.Task.Collisions), collision)
	slices.SortFunc(all, func(a, b wire.Collision) int { return cmp.Compare(a.Number, b.Number) })
	s.Task, s.Did = s.Task.WithCollisions(all), wire.ActionNoteCollisions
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
		s.addCollision(wire.Collision{Base: a.Branch, Conflicts: a.Conflicts})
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
