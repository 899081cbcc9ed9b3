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
	case task.Work.Verified && !w.RunsChecks:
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
	s.giveFooting()
	return nil
}

// settleUpdate cancels an update whose work is no longer the one in review.
func (s *step) settleUpdate() {
	switch task := s.Task; {
	case !task.BeingUpdated():
	case task.State != wire.StateReview || task.Archived || task.Work == nil:
		s.cancelRun("took the task out of review")
	case task.Work.Commit != s.was.Work.Commit:
		s.cancelRun("reported newer work")
	}
}

// endUpdate sends the task to its agent only for a conflict or a failed check.
func (s *step) endUpdate(end Ending) {
	task := s.Task
	next := fate{kind: wire.KindReady, retry: task.Retry}
	rejected := end.Outcome == wire.Conflict || end.Outcome == wire.CheckFailed
	if rejected && s.Policy.OutOfRuns(task) {
		next = s.charge(next, task, end)
	}
	failed := !rejected && !slices.Contains([]wire.Outcome{wire.Completed, wire.Blocked, wire.Cancelled}, end.Outcome)
	end.GaveUp = next.blocked != nil || failed && task.Stack.Failures+1 >= maxUpdateFailures
	s.endRun(end)
	switch {
	case end.Outcome == wire.Completed:
		s.takeUpdated(end)
	case rejected:
		s.applyFate(next)
	case end.Outcome == wire.Blocked:
		s.stopFor(wire.StopConflict, say.Cut(end.Error, maxQuestionChars), s.reviewToKeep())
	case end.GaveUp:
		reason := fmt.Sprintf("gave up after %d tries at bringing it up to date; the last was %s: %s", maxUpdateFailures, end.Outcome, end.WhyUnfinished())
		s.stopFor(wire.StopFailures, reason, s.reviewToKeep())
	case failed:
		s.editStack(func(stack *wire.Stack) {
			stack.Failures++
			stack.RetryAt = *backOff(s.Now, firstBackoff, longestBackoff, stack.Failures)
		})
	}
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
