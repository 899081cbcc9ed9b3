package board

import (
	"cmp"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// SavingTime is how long an approval waits for the handoff of a run that was stopped. Some runners never send one.
const SavingTime = time.Minute

// WorkOf returns the work that a run has reported, or nil if it has no commit. check is its task's.
func WorkOf(run wire.Run, check string) *wire.TaskWork {
	if !run.Kind.MakesWork() || run.Commit == "" {
		return nil
	}
	return &wire.TaskWork{
		Branch: run.Branch, Commit: run.Commit, Attempt: run.Attempt, Unchanged: run.NothingChanged(),
		Verified: run.Check != nil && run.Check.Passed && run.Check.Command == check,
	}
}

// ShowsWork reports whether a task is under review or done, so that its ReviewedCommit is what matters of its runs.
func ShowsWork(task wire.Task) bool { return underReview(task) || task.State == wire.StateDone }

// AwaitsVerdict reports whether a task's work can be approved now.
func AwaitsVerdict(task wire.Task) bool {
	return task.State == wire.StateReview && task.Landing == nil && !task.Planning && !task.Archived
}

// SeenCommit is what an approval names, if it comes from a page that shows the task as it is here.
func SeenCommit(task wire.Task) string {
	if commit := task.ReviewedCommit(); commit != "" && underReview(task) {
		return commit
	}
	return wire.NoCommit
}

// ChangesNothing reports whether the task's ReviewedCommit is known to change no file.
func ChangesNothing(task wire.Task) bool {
	return task.Work != nil && task.Work.Unchanged && task.Work.Commit == task.ReviewedCommit()
}

// ReviewedRun returns the attempt that has a task's ReviewedCommit, or nil if it is not among these. If an update made that
// commit, the attempt comes with the update's commits and check.
func ReviewedRun(task wire.Task, runs []wire.Run) *wire.Run {
	reporter := reporterOf(task, runs)
	if reporter == nil || reporter.Kind == wire.RunWork {
		return reporter
	}
	for _, run := range runs {
		if run.Kind == wire.RunWork && run.Attempt == reporter.Attempt {
			run.Commit, run.BaseCommit, run.Check = reporter.Commit, reporter.BaseCommit, checkOn(*reporter, runs)
			return &run
		}
	}
	return nil
}

// checkOn returns the check that was run on an update's commit, or nil. An update that merges nothing runs none itself.
func checkOn(update wire.Run, runs []wire.Run) *wire.CheckResult {
	check := update.Check
	for _, run := range runs {
		if run.Kind.MakesWork() && run.Attempt == update.Attempt && run.Commit == update.Commit {
			check = cmp.Or(check, run.Check)
		}
	}
	return check
}

func reporterOf(task wire.Task, runs []wire.Run) (found *wire.Run) {
	commit := task.ReviewedCommit()
	for i, run := range runs {
		switch {
		case commit == "" || !run.Kind.MakesWork() || run.Commit != commit:
		case task.Work != nil && run.Attempt == task.Work.Attempt:
			return &runs[i]
		case found == nil || run.Attempt > found.Attempt:
			found = &runs[i]
		}
	}
	return found
}

// BeingSaved reports whether a run that was stopped may be about to report newer work than its task has.
func BeingSaved(task wire.Task, run wire.Run, now time.Time) bool {
	recent := run.HandoffDue && run.EndedAt != nil && now.Sub(*run.EndedAt) < SavingTime
	return recent && task.InGit() && !task.Planning && isNewest(task, run.Attempt)
}

// isNewest reports whether an attempt's work was not discarded, and no later attempt has any.
func isNewest(task wire.Task, attempt int) bool {
	return attempt >= task.FreshFrom && (task.Work == nil || attempt > task.Work.Attempt)
}

// HandOff takes in the work of a run that had ended already. The task stays where it is, and keeps its approval.
type HandOff struct{ Work *wire.TaskWork }

func (a HandOff) take(s *step) error {
	s.Did = wire.ActionHandOff
	if a.Work != nil && isNewest(s.Task, a.Work.Attempt) {
		s.takeUnjudged(*a.Work)
	}
	return nil
}

// takeUnjudged is for the work of a run that did not get as far as a result. With the same commit, it adds nothing.
func (s *step) takeUnjudged(work wire.TaskWork) {
	old := s.Task.Work
	if old != nil && old.Commit == work.Commit {
		return
	}
	if s.Task.Landing != nil {
		work.Accepted = s.Task.Landing.Commit
	} else if old != nil {
		work.Accepted, work.Landed, work.Squashed = old.Accepted, old.Landed, old.Squashed
	}
	s.Task.Work = &work
}

// editWork changes the task's work, if it has any, and leaves the task that it came from alone.
func (s *step) editWork(edit func(*wire.TaskWork)) {
	if s.Task.Work != nil {
		work := *s.Task.Work
		edit(&work)
		s.Task.Work = &work
	}
}

// settleWork follows every action. It keeps what the task says of its work in line with where the task now stands.
func (s *step) settleWork() {
	task := &s.Task
	s.editWork(func(work *wire.TaskWork) {
		switch {
		case task.ClosedWhenDone: // restoring it brings its approval back
		case !IsAccepted(*task):
			work.Accepted, work.Landed, work.Squashed = "", false, false
		case accepted(s.was.Task, *task):
			work.AsPushed, work.Differs = false, false
		}
	})
	if AwaitsVerdict(*task) && task.Check != "" && task.Work != nil && !task.Work.Verified {
		review := *cmp.Or(task.Review, &wire.Review{})
		review.Unverified = true
		task.Review = &review
	}
}

// checkSeen refuses a verdict that names another change than the one that it would be about.
func checkSeen(task wire.Task, named, deed string) error {
	if named == "" {
		return nil
	}
	if named == wire.NoCommit {
		named = ""
	}
	if err := checkCommit("commit", named); err != nil {
		return err
	}
	switch now := task.ReviewedCommit(); {
	case IsSameChange(task, named):
		return nil
	case now == "":
		return fault.Conflict("work_changed", "the work of task #%d has changed, and it has no commit now; look at it again before you %s", task.Number, deed)
	default:
		return fault.Conflict("work_changed", "the work of task #%d has changed, and is now commit %s; look at that before you %s", task.Number, say.Commit(now), deed)
	}
}

// checkSaved refuses an approval while a newer commit may be on its way.
func (s *step) checkSaved() error {
	stopped := s.was.Runs.Stopped
	if s.was.Landing == nil && BeingSaved(s.was.Task, stopped, s.Now) {
		return fault.Conflict("work_changed", "attempt %d's work on task #%d is still being saved; look at it when it arrives, which takes a minute at most", stopped.Attempt, s.was.Number)
	}
	return nil
}

// sameCommit allows for either id being abbreviated.
func sameCommit(a, b string) bool {
	if a == "" || b == "" {
		return a == b
	}
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}
