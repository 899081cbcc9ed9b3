package board

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/naming"
	"github.com/planboard-dev/planboard/wire"
)

// stoppable are the states in which a broken stack blocks a task. In the others, no agent or reviewer is about to act on it.
var stoppable = []wire.State{wire.StateWaiting, wire.StateReady, wire.StateRunning, wire.StateReview}

// settleStop blocks a task whose stack is broken, and lets it go on once the cause is gone.
func (s *step) settleStop() {
	stack := s.Task.Stack
	stop, broken := stack.Stop, stack.Status == wire.StackBroken
	switch {
	case s.Task.Archived:
	case broken && stop != nil:
		s.stopFor(wire.StopBelow, s.whyBroken(), stop.Review)
	case broken && slices.Contains(stoppable, s.Task.State):
		s.cancelRun("stopped a task that it stands on")
		s.stopFor(wire.StopBelow, s.whyBroken(), s.reviewToKeep())
	case stop == nil:
	case stop.Cause == wire.StopBelow, stop.Cause == wire.StopConflict && s.conflictMayBeOver():
		s.resume()
	}
}

// conflictMayBeOver reports whether any of the work that an update could not merge has changed, or has landed.
func (s *step) conflictMayBeOver() bool {
	next := s.Task.Stack.Next
	return anyHasMoved(next) || s.was.Stack != nil && len(next) < len(s.was.Stack.Next)
}

// forgetEndedStop is for a task that someone has moved, has blocked for a reason of their own, or has taken out of its repository.
func (s *step) forgetEndedStop() {
	if s.Task.Stack != nil && s.Task.Stack.Stop != nil && !IsStoppedByStack(s.Task) {
		s.editStack(func(stack *wire.Stack) { stack.Stop = nil })
	}
}

// causeOfBreak tells of the first work below that is lost, or else of the first that has stopped, or is "".
func (s *step) causeOfBreak(all []wire.Below) (cause string) {
	for _, below := range all {
		if below.Status == wire.BelowLost {
			return s.whyLost(below)
		}
		if below.Status == wire.BelowStopped {
			cause = cmp.Or(cause, s.was.Below[below.ID].Halt)
		}
	}
	return cause
}

func (s *step) whyLost(below wire.Below) string {
	switch name := Ref(below.Number); {
	case !slices.Contains(s.Task.Deps, below.ID):
		return fmt.Sprintf("%s is no longer a dependency of %s", name, Ref(s.Task.Number))
	case below.Attempt < s.was.Below[below.ID].FreshFrom:
		return fmt.Sprintf("the work of %s was discarded", name)
	default:
		return fmt.Sprintf("%s has no such work in %s", name, s.Task.Repo())
	}
}

func (s *step) whyBroken() string {
	stack := s.Task.Stack
	why := fmt.Sprintf("It stands on %s, and %s.", namesOf(s.Task, wire.BelowStopped, wire.BelowLost), stack.Cause)
	if anyIs(slices.Concat(stack.On, stack.Next), wire.BelowLost) {
		return why + " To start it again without that work, retry it and discard its own."
	}
	return why + " It waits until that is mended."
}

// reviewToKeep returns the review that a task returns to after a stop, or nil if it is not in review.
func (s *step) reviewToKeep() *wire.Review {
	if !underReview(s.Task) {
		return nil
	}
	return cmp.Or(WithoutUnfinishedReview(s.Task.Review), &wire.Review{})
}

// stopFor blocks the task. It keeps its approval.
func (s *step) stopFor(cause wire.StopCause, reason string, review *wire.Review) {
	retry := s.Task.Retry
	retry.At = nil
	blocked := &wire.Block{Reason: reason, By: naming.Server, GaveUp: cause == wire.StopFailures}
	s.applyFate(fate{kind: wire.KindBlocked, blocked: blocked, landing: s.Task.Landing, retry: retry})
	s.editStack(func(stack *wire.Stack) { stack.Stop = &wire.StackStop{Cause: cause, Reason: reason, Review: review} })
}

// resume returns a task that its stack has blocked to review, or to the queue.
func (s *step) resume() {
	next := fate{kind: wire.KindReady, retry: s.Task.Retry}
	if review := s.Task.Stack.Stop.Review; review != nil {
		next.kind, next.review, next.landing = wire.KindReview, review, s.Task.Landing
	}
	s.applyFate(next)
	s.editStack(func(stack *wire.Stack) { stack.Stop, stack.Failures, stack.RetryAt = nil, 0, time.Time{} })
}

// IsStoppedByStack reports whether it is the task's stack that has blocked it.
func IsStoppedByStack(task wire.Task) bool {
	if task.Repo() == "" || task.Blocked == nil || task.Stack == nil || task.Stack.Stop == nil {
		return false
	}
	return task.Blocked.Reason == task.Stack.Stop.Reason
}

// IsStoppedFromBelow reports whether a task is blocked only until work that it stands on is mended.
func IsStoppedFromBelow(task wire.Task) bool {
	return IsStoppedByStack(task) && task.Stack.Stop.Cause == wire.StopBelow
}

// unblockStopped is Unblock for a task that its stack has blocked, and that keeps its work.
func (s *step) unblockStopped() error {
	if IsStoppedFromBelow(s.was.Task) {
		return fault.Conflict("stack_broken", "task #%d cannot go on as it is. %s", s.was.Number, s.was.Stack.Stop.Reason)
	}
	s.resume()
	return nil
}
