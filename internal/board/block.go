package board

import (
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Block keeps agents from a task until someone unblocks or moves it. It ends the task's run, and keeps its approval.
type Block struct{ Reason string }

func (a Block) take(s *step) error {
	reason, err := CleanReason(a.Reason)
	if err != nil {
		return err
	}
	if s.was.State == wire.StateDone {
		return fault.Conflict("task_done", "task #%d is done; move it back first", s.was.Number)
	}
	s.Did = wire.ActionBlock
	deed := "blocked the task: " + say.Cut(reason, MaxNoteChars)
	landing := s.was.Landing
	if mayHaveLanded(s.was.Task) {
		deed += cutShort
		reason += "\n\nA push of its work was cut short, and may have got through. Unblock it, and a lander will find out."
		landing = withDoubt(landing, true)
	}
	s.cancelRun(deed)
	retry := s.was.Retry
	retry.At = nil
	s.applyFate(fate{kind: wire.KindBlocked, blocked: &wire.Block{Reason: reason, By: s.by.Name}, landing: landing, retry: retry})
	return nil
}

// Unblock returns a task that is blocked, backing off or out of runs to what it waited for, with fresh budgets.
type Unblock struct {
	Comment string
	// Discard has a task in git start again from the base.
	Discard bool
}

func (a Unblock) take(s *step) error {
	if a.Discard && !s.by.Trusted {
		return fault.Forbidden("forbidden", "only people and admin tokens may discard work; leave it out, or ask one").On("discard")
	}
	task := s.was
	spent := s.Policy.OutOfRuns(task.Task) && (task.State == wire.StateReady || task.State == wire.StateWaiting)
	if task.Blocked == nil && task.Retry.At == nil && !spent {
		return fault.Conflict("not_blocked", "task #%d is not blocked; it is %s", task.Number, task.State)
	}
	if err := s.checkColumn(wire.KindReady); err != nil {
		return err
	}
	s.Did, s.Comment = wire.ActionUnblock, Comment{Field: "reason", Text: a.Comment}
	if IsStoppedByStack(task.Task) && !a.Discard {
		return s.unblockStopped()
	}
	if task.Blocked != nil && !task.Blocked.GaveUp && !IsStoppedByStack(task.Task) {
		s.Comment.Answers = say.Cut(task.Blocked.Reason, maxQuestionChars)
	}
	if task.Landing != nil && !a.Discard {
		return s.landAgain()
	}
	if last := task.Runs.LastAttempt; a.Discard && task.InGit() && last > 0 {
		s.Task.FreshFrom, s.Task.Work, s.Task.Stack = max(last+1, task.FreshFrom), nil, nil
	}
	s.applyFate(fate{kind: wire.KindReady})
	return s.renewRuns()
}

// landAgain returns a task to the queue to land. If it has no landings left, only a trusted actor can give it more.
func (s *step) landAgain() error {
	if landings := s.was.Retry.Landings; landings >= maxLandings && !s.by.Trusted {
		return fault.Conflict("attempts_cap", "task #%d has had %d landings; only a person or an admin token can give it more", s.was.Number, landings)
	}
	s.applyFate(toLand(s.was.Landing, wire.Retry{}))
	return nil
}

// maxQuestionChars is how much of a question is kept with its answer.
const maxQuestionChars = 4000
