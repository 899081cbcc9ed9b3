package board

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// StartRun gives a task its run, in the first active column. A run of another kind than work leaves it where it is. Which
// worker may have the task, and when, is for Situation.Stops to say.
type StartRun struct{ Run wire.OpenRun }

func (a StartRun) take(s *step) error {
	if a.Run.Kind == wire.RunReview {
		return s.startReview(a.Run)
	}
	if a.Run.Kind == wire.RunAnswer {
		return s.startAnswer(a.Run)
	}
	if a.Run.Kind == wire.RunUpdate {
		return s.startUpdate(a.Run)
	}
	if a.Run.Kind == wire.RunWhole {
		return s.startWhole(a.Run)
	}
	obstacle := ownObstacle(s.Task, s.Policy, s.Now)
	if a.Run.Kind == wire.RunLand {
		obstacle = ownLandingObstacle(s.Task, s.Policy)
	}
	if obstacle != nil {
		return obstacle.Refusal(s.Task)
	}
	if a.Run.Kind == wire.RunWork {
		s.sendTo(wire.KindActive)
		s.Task.Retry.Runs++
	} else {
		s.Task.Retry.Landings++
	}
	s.Task.Run, s.Task.Retry.At = &a.Run, nil
	if a.Run.Kind == wire.RunWork {
		s.giveFooting()
	}
	Derive(&s.Task, s.Columns)
	return nil
}

// Push records that a lander is about to push a task's work, or has gone back to checking it. While it pushes, the
// approval cannot be withdrawn.
type Push struct{ UnderWay bool }

func (a Push) take(s *step) error {
	if s.was.Run == nil || s.was.Run.Kind != wire.RunLand {
		return fault.Invalid("pushing", "invalid_value", "is only for a run of the kind land; leave it out")
	}
	run := *s.was.Run
	run.Pushing = a.UnderWay
	s.Task.Run = &run
	s.Task.Landing = withDoubt(s.was.Landing, false) // a lander that has got this far did not find the work on the base
	return nil
}

// Unfinished reports whether a run with that outcome was stopped, and so could not say how its work went.
func Unfinished(outcome wire.Outcome) bool {
	return slices.Contains([]wire.Outcome{wire.Expired, wire.TimedOut, wire.Crashed, wire.Cancelled}, outcome)
}

const cutShort = " (during the push, which may have got through)"

// EndRun ends a task's run, and sends the task where that outcome leads.
type EndRun struct{ Ending }

func (a EndRun) take(s *step) error {
	if s.was.Run == nil {
		return RunEnded()
	}
	s.vouched = true // its fate does not depend on who reports it
	if s.was.BeingReviewed() {
		s.endReview(a.Ending)
		return nil
	}
	if s.was.BeingAnswered() || s.was.BeingCombined() {
		s.endRun(a.Ending)
		return nil
	}
	if s.was.BeingUpdated() {
		s.endUpdate(a.Ending)
		return nil
	}
	task := s.was.Task
	if task.Run.Pushing && Unfinished(a.Outcome) {
		task.Landing = withDoubt(task.Landing, true)
		a.Error += cutShort
	}
	next := s.fateOf(task, a.Ending)
	a.GaveUp = next.blocked != nil && next.blocked.GaveUp
	if next.retry.At != nil {
		a.Wait = next.retry.At.Sub(s.Now)
	}
	s.endRun(a.Ending)
	s.applyFate(next)
	switch {
	case task.Run.Kind == wire.RunLand && a.Outcome == wire.Completed:
		s.editWork(func(work *wire.TaskWork) { work.Landed, work.Squashed = true, a.Squashed })
	case a.Work == nil:
	case a.judged():
		work := *a.Work
		work.Accepted = work.Commit // settleWork takes this back, unless the work needed no review
		s.Task.Work = &work
		s.takeFooting()
		s.editPull(func(pull *wire.PullRequest) { pull.Author = "" }) // the card's work is its runs' again
	default:
		s.takeUnjudged(*a.Work)
	}
	return nil
}

// RunEnded is the fault of a write by, or to, a run that is over.
func RunEnded() error {
	return fault.Conflict("run_ended", "the run has ended, and its task may be someone else's now; stop working on it")
}
