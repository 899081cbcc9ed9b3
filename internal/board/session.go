package board

import (
	"fmt"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

// How long a task that is back in the queue is kept for the agent that has its session.
const (
	// keptForIdle is short, since an idle agent claims at once unless it has died.
	keptForIdle = 15 * time.Second
	keptForBusy = 5 * time.Minute
)

// A SessionHolder is the agent that did a task's latest attempt, can resume it, and is online.
type SessionHolder struct {
	Name string `db:"agent"`
	Busy bool   `db:"busy"`
}

// KeepFor returns a task that no other agent can claim for a while, counted from the end of any backoff.
func KeepFor(task wire.Task, holder SessionHolder, now time.Time) wire.Task {
	if task.Retry.At != nil && task.Retry.At.After(now) {
		now = *task.Retry.At
	}
	task.Retry.KeptFor, task.Retry.KeptUntil = holder.Name, now.Add(keptForIdle)
	if holder.Busy {
		task.Retry.KeptUntil = now.Add(keptForBusy)
	}
	return task
}

// KeptForNobody undoes KeepFor.
func KeptForNobody(retry wire.Retry) wire.Retry {
	retry.KeptFor, retry.KeptUntil = "", time.Time{}
	return retry
}

// settleReturn follows every action. It says whether an agent's task has left review, or has come back to the queue.
func (s *step) settleReturn() {
	was, ready := s.was, s.Task.State == wire.StateReady
	if !ready {
		s.Task.Retry = KeptForNobody(s.Task.Retry)
	}
	worked := was.Runs.LastAttempt > 0 || was.Retry.Runs > 0
	s.LeftReview = worked && AwaitsVerdict(was.Task) && !AwaitsVerdict(s.Task)
	handedBack := s.RunEnding != nil && s.RunEnding.Outcome == wire.Cancelled && was.State == wire.StateRunning
	s.Requeued = worked && ready && was.State != wire.StateReady && s.Task.Assignee == "" && !handedBack
}

func keptObstacle(task wire.Task, w Worker, now time.Time) *Obstacle {
	retry := task.Retry
	if task.Assignee != "" || retry.KeptFor == w.Name || !retry.KeptUntil.After(now) {
		return nil
	}
	detail := fmt.Sprintf("it is kept for %s, which has its session, for another %s", retry.KeptFor, wholeSeconds(retry.KeptUntil.Sub(now)))
	return &Obstacle{"kept_for_agent", detail, "wait, or assign it to another agent"}
}

// wholeSeconds rounds a wait up.
func wholeSeconds(wait time.Duration) time.Duration {
	return (wait + time.Second - 1).Truncate(time.Second)
}

// TakesInterrupts reports whether a run has shown that its runner talks to its agent, as it cannot to a plain command.
func TakesInterrupts(run wire.Run) bool {
	return run.Kind == wire.RunWork && (run.Steps > 0 || run.Session != nil)
}
