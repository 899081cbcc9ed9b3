package board

import (
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// AwaitsMerge reports whether a task's work is accepted, and a forge is to merge it.
func AwaitsMerge(task wire.Task) bool { return awaitsLander(task) && task.Landing.ByForge }

// IsBeingMerged reports whether the forge has been asked to merge a task's work, and has not answered.
func IsBeingMerged(task wire.Task) bool {
	return AwaitsMerge(task) && task.PullRequest.IsOpen() && task.PullRequest.Merging
}

// HoldsUpMerge says what a task's accepted work must wait for before its forge is asked to merge it, or is "".
// others are the tasks that the merge would finish too.
func (p Policy) HoldsUpMerge(task wire.Task, others []wire.Task, base string) string {
	unapproved := slices.IndexFunc(others, func(other wire.Task) bool { return !AwaitsMerge(other) })
	switch pull := task.PullRequest; {
	case task.HeldByStack():
		return StackWaitsFor(task)
	case !ShowsPulledCommit(task) && MovedTo(task) != "":
		return "a review of " + say.Commit(pull.Commit) + ", which its branch has moved on to"
	case !ShowsPulledCommit(task):
		return "the approved commit, " + say.Commit(task.ReviewedCommit()) + ", to be pushed"
	case pull.Base != base:
		return fmt.Sprintf("its pull request to be for %s again, and not for %s", base, pull.Base)
	case pull.Draft:
		return "its pull request to be marked as ready"
	case unapproved >= 0:
		return fmt.Sprintf("the approval of #%d, which has the same pull request", others[unapproved].Number)
	case p.Paused:
		return "the plan to be resumed"
	case pull.Queued: // any check that is pending now is the queue's own
		return ""
	}
	if pending := CheckNames(task.PullRequest.CheckList, wire.ChecksPending); len(pending) > 0 {
		return "checks to finish: " + say.List(pending, checksNamed)
	}
	return ""
}

const checksNamed = 3

// CheckNames returns the names of the checks that are in a state.
func CheckNames(checks []wire.PullCheck, state wire.ChecksState) (names []string) {
	for _, check := range checks {
		if check.State == state {
			names = append(names, check.Name)
		}
	}
	return names
}

// SumUpChecks returns the state of some checks as a whole.
func SumUpChecks(checks []wire.PullCheck) wire.ChecksState {
	for _, state := range []wire.ChecksState{wire.ChecksFailed, wire.ChecksPending, wire.ChecksPassed} {
		if slices.ContainsFunc(checks, func(check wire.PullCheck) bool { return check.State == state }) {
			return state
		}
	}
	return wire.ChecksNone
}

// NoteMerge records how the merging of a task's pull request stands.
type NoteMerge struct {
	WaitsFor        string
	Merging, Queued bool
}

func (a NoteMerge) take(s *step) error {
	s.editPull(func(pull *wire.PullRequest) {
		pull.WaitsFor, pull.Merging, pull.Queued = say.Cut(a.WaitsFor, MaxNoteChars-1), a.Merging, a.Queued
	})
	return nil
}

// settleMerge follows every action. It says who lands accepted work, and forgets what a withdrawn approval waited for.
func (s *step) settleMerge() {
	if landing := s.Task.Landing; landing != nil && landing.ByForge != s.Policy.Merges(s.Task) {
		changed := *landing
		changed.ByForge = !landing.ByForge
		s.Task.Landing = &changed
	}
	if pull := s.Task.PullRequest; pull != nil && pull.WaitsFor != "" && s.Task.Landing == nil {
		s.editPull(func(pull *wire.PullRequest) { pull.WaitsFor = "" })
	}
}

// FollowJoins brings a task in line with a plan that has joined a repository to a forge, or has parted from one.
type FollowJoins struct {
	// Parted is a repository whose pull requests are no longer followed, or "".
	Parted string
}

func (a FollowJoins) take(s *step) error {
	s.vouched = true // it takes a server's admin
	if pull := s.Task.PullRequest; pull.IsOpen() && pull.Repo == a.Parted {
		if pull.IsPersons() { // no runner knows the commit that was approved
			s.Task.Landing = nil
		}
		s.Task.PullRequest = nil
	}
	if s.Task.Repo() == a.Parted {
		s.editWork(func(work *wire.TaskWork) { work.NoPull = "" })
	}
	return nil
}

// Unjoin takes from a task that comes from a file what only a forge could keep true.
func Unjoin(task *wire.Task) {
	if task.PullRequest.IsOpen() {
		if task.PullRequest.IsPersons() {
			task.Landing = nil
		}
		task.PullRequest = nil
	}
	if task.Landing != nil {
		task.Landing.ByForge = false
	}
	if task.Origin != nil {
		task.Origin.EditWaits = false
	}
}
