package board

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// An update is a run that brings a task's branch up to date with what it stands on, by git alone, and checks it again.
// The task stays in review meanwhile.

const (
	maxUpdateFailures = 5
	// maxSameAs is how many updates back a reviewer's page may be, and still approve.
	maxSameAs = 20
)

// NeedsUpdate reports whether a task waits for an update, or is having one.
func NeedsUpdate(task wire.Task) bool {
	return task.State == wire.StateReview && !task.Archived && !task.Planning && task.Work != nil && task.StackStatus() == wire.StackBehind
}

// StopsUpdate returns what stops a worker from updating a task, or nil. The caps on spending do not, since it calls no model.
func (s Situation) StopsUpdate(task wire.Task, w Worker) *Obstacle {
	switch obstacle := ownUpdateObstacle(task, s.Now); {
	case obstacle != nil:
		return obstacle
	case s.Policy.Paused:
		return s.Closed()
	case !w.Verifies || !slices.Contains(w.Repos, task.Repo()):
		return &Obstacle{"missing_repo", w.Name + " is not a runner that has the repository " + task.Repo(), "claim it supervised, and name that in repos"}
	case task.Check != "" && task.Work.Verified && !w.RunsChecks:
		return &Obstacle{"checks_not_allowed", w.Name + " does not run checks", "start it with --allow-checks"}
	}
	return nil
}

func ownUpdateObstacle(task wire.Task, now time.Time) *Obstacle {
	switch {
	case !NeedsUpdate(task):
		return &Obstacle{"no_update_due", "it has no work in review that is behind what it stands on", "claim another"}
	case task.Run != nil:
		return &Obstacle{"already_claimed", task.Run.Agent + " has a run on it", "wait for that run to end"}
	case task.Stack.RetryAt.After(now):
		return &Obstacle{"backing_off", fmt.Sprintf("its last update failed, and the next is in %s", wholeSeconds(task.Stack.RetryAt.Sub(now))), "wait"}
	}
	return nil
}

func (s *step) startUpdate(run wire.OpenRun) error {
	if obstacle := ownUpdateObstacle(s.Task, s.Now); obstacle != nil {
		return obstacle.Refusal(s.Task)
	}
	s.Task.Run = &run
	s.editWork(func(work *wire.TaskWork) { work.AsPushed = false }) // it takes in what was pushed, and merges too
	s.giveFooting()
	return nil
}

// settleUpdate cancels an update whose work is no longer the one in review.
func (s *step) settleUpdate() {
	switch task := s.Task; {
	case !task.BeingUpdated():
	case task.State != wire.StateReview || task.Archived || task.Work == nil:
		s.cancelRun("took the task out of review")
	case task.Workspace != s.was.Workspace:
		s.cancelRun("changed the task's workspace")
	case task.Work.Commit != s.was.Work.Commit:
		s.cancelRun("reported newer work")
	}
}

// endUpdate sends the task to its agent only for a conflict or a failed check.
func (s *step) endUpdate(end Ending) {
	switch end.Outcome {
	case wire.Completed:
		s.endRun(end)
		s.takeUpdated(end)
	case wire.Conflict, wire.CheckFailed:
		s.rejectUpdated(end)
	case wire.Blocked:
		s.stopUpdating(end)
	case wire.Cancelled:
		s.endRun(end)
	default:
		s.failUpdate(end)
	}
}

// rejectUpdated returns the task to its agent, unless what the update merged is out of date already. The next may go well.
func (s *step) rejectUpdated(end Ending) {
	task := s.Task
	switch {
	case anyIs(task.Stack.Next, wire.BelowChanging, wire.BelowChanged):
		s.endRun(end)
	case s.checkColumn(wire.KindReady) != nil:
		s.stopUpdating(end)
	default:
		next := fate{kind: wire.KindReady, retry: task.Retry}
		if s.Policy.OutOfRuns(task) {
			next = s.charge(next, task, end)
		}
		end.GaveUp = next.blocked != nil
		s.endRun(end)
		s.applyFate(next)
	}
}

// stopUpdating blocks the task until some of the work below changes.
func (s *step) stopUpdating(end Ending) {
	s.endRun(end)
	s.stopFor(wire.StopConflict, say.Cut(cmp.Or(end.Error, "its update was rejected"), maxQuestionChars), s.reviewToKeep())
}

// failUpdate has an update that came to no result tried again, a few times.
func (s *step) failUpdate(end Ending) {
	end.GaveUp = s.Task.Stack.Failures+1 >= maxUpdateFailures
	s.endRun(end)
	if end.GaveUp {
		reason := fmt.Sprintf("gave up after %d tries at bringing it up to date; the last was %s: %s", maxUpdateFailures, end.Outcome, end.WhyUnfinished())
		s.stopFor(wire.StopFailures, reason, s.reviewToKeep())
		return
	}
	s.editStack(func(stack *wire.Stack) {
		stack.Failures++
		stack.RetryAt = *backOff(s.Now, firstBackoff, longestBackoff, stack.Failures)
	})
}

// takeUpdated gives the task its updated work. If its own change is the same, so are its approval and its agent's review.
func (s *step) takeUpdated(end Ending) {
	old, work := *s.Task.Work, *end.Work
	s.takeFooting()
	if work.Commit == old.Commit && end.SameChange { // there was nothing to merge, or to check again
		return
	}
	same := end.SameChange && old.Commit == s.Task.ReviewedCommit()
	review := wire.Review{Unverified: s.Task.Check != "" && !work.Verified}
	s.Task.Work = &work
	if !same {
		work.Differs = true
		s.applyFate(fate{kind: wire.KindReview, review: &review, retry: s.Task.Retry})
		return
	}
	work.Differs = old.Differs
	work.SameAs = slices.Concat(old.SameAs[max(len(old.SameAs)+1-maxSameAs, 0):], []string{old.Commit})
	if agents := s.Task.AgentReview(); agents.Name != "" {
		agents.Commit = work.Commit
		review.Agent = &agents
	}
	s.Task.Review = &review
	if s.Task.Landing != nil {
		landing := *s.Task.Landing
		landing.Branch, landing.Commit, work.Accepted = cmp.Or(work.Branch, landing.Branch), work.Commit, work.Commit
		s.Task.Landing, review.Unverified = &landing, false
	}
}

// IsSameChange reports whether a commit, which may be abbreviated, has the change that the task now shows.
func IsSameChange(task wire.Task, commit string) bool {
	now := task.ReviewedCommit()
	if sameCommit(commit, now) {
		return true
	}
	return task.Work != nil && task.Work.Commit == now && slices.ContainsFunc(task.Work.SameAs, func(earlier string) bool { return sameCommit(commit, earlier) })
}

// UpdateFromBase has a runner merge the newest base into work whose forge wants that. It keeps its approval.
type UpdateFromBase struct{}

func (UpdateFromBase) take(s *step) error {
	s.editStack(func(stack *wire.Stack) { stack.NeedsBase = true })
	return nil
}

// UpdatesFromBase reports whether a task whose branch is behind the base gets an update, and not another attempt.
func (p Policy) UpdatesFromBase(task wire.Task) bool {
	return p.Stack && task.Work != nil && task.Repo() != "" && !task.PullRequest.IsPersons()
}

// MayHaveStacked reports whether a task's branch may hold the commits of tasks that have landed as other commits. A rebase
// would apply those to the base a second time.
func (p Policy) MayHaveStacked(task wire.Task) bool {
	updated := task.Work != nil && len(task.Work.SameAs) > 0
	return len(task.Deps) > 0 && !task.PullRequest.IsPersons() && (p.Stack || updated)
}
