package board

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// The guards compare a task before and after an action, whichever it was. So no door can get round them, and
// an action only by saying that it is vouched for.

// Gated reports whether an agent's word is not enough to make the task done.
func (p Policy) Gated(task wire.Task) bool {
	return task.NeedsReview || task.Check != "" || task.Planning || p.Lands(task)
}

// underReview reports whether a task waits for a verdict, or has an approval and is yet to land.
func underReview(task wire.Task) bool { return task.State == wire.StateReview || task.Landing != nil }

// reviewInNameOnly reports whether a task that needs no review is in review only because a loose write gave it a status
// such as "testing". Nobody set that column up, so nobody is waiting to give a verdict.
func (r Rules) reviewInNameOnly(task wire.Task) bool {
	column, _ := r.Columns.ByID(task.ColumnID)
	return column.Implicit && task.Review == nil && task.Landing == nil && !r.Policy.Gated(task)
}

// accepted reports whether a change takes a task's work as good.
func accepted(was, now wire.Task) bool {
	return now.State == wire.StateDone && was.State != wire.StateDone || now.Landing != nil && was.Landing == nil
}

// withdrawn reports whether a change takes a task out of review, or takes its approval away.
func withdrawn(was, now wire.Task) bool {
	return now.Landing == nil && (was.Landing != nil || was.State == wire.StateReview && now.State != wire.StateReview)
}

func (s *step) guard() error {
	was, now := s.was.Task, s.Task
	if !s.by.Trusted { // agents could otherwise go round for ever
		s.Task.Retry.Runs = max(now.Retry.Runs, was.Retry.Runs)
		s.Task.Retry.Landings = max(now.Retry.Landings, was.Retry.Landings)
		s.Task.Retry.SentBack = max(now.Retry.SentBack, was.Retry.SentBack)
	}
	if now.Landing == nil {
		s.Task.Retry.Landings = 0
	}
	if s.vouched {
		return nil
	}
	err := s.checkMayLeaveBacklog()
	if err != nil {
		return err
	}
	if accepted(was, now) {
		err = s.checkMayAccept()
	} else if s.inReview && withdrawn(was, now) {
		err = s.checkMayReview()
	}
	if err != nil {
		return err
	}
	return s.checkPushGoesOn()
}

func (s *step) checkMayAccept() error {
	task := s.was
	switch {
	case !s.Policy.Gated(task.Task) && !s.inReview:
		return nil
	case s.restoring && s.by.Trusted:
		return nil
	case s.didTheWork():
		return fault.Forbidden("own_work", "this token did the run, so it cannot approve it; have someone else review it")
	case s.inReview:
		return s.checkMayReview()
	case !s.by.Trusted:
		return fault.Forbidden("forbidden", "task #%d needs a check, a review or a landing, so only people and admin tokens may make it done; send it for review", task.Number)
	}
	return nil
}

func (s *step) didTheWork() bool {
	return s.by.CredentialID != "" && slices.Contains(s.was.Runs.Authors, s.by.CredentialID)
}

func (s *step) checkMayReview() error {
	if s.by.Trusted || s.Policy.AgentsApprove {
		return nil
	}
	return fault.Forbidden("forbidden", "only people and admin tokens review in this plan, or take a task out of review; an admin can set agents_approve")
}

// checkPushGoesOn keeps a landing from being called off when its work may be on the base branch already. Block is the
// way out of a push that hangs: it keeps the approval, so the next lander finds out what happened.
func (s *step) checkPushGoesOn() error {
	was := s.was
	switch {
	case s.Did == wire.ActionBlock:
		return nil
	case was.Run != nil && was.Run.Pushing && s.RunEnding != nil:
		return fault.Conflict("being_pushed", "%s is pushing the work of task #%d now, so it is too late to call that off; wait for it to land", was.Run.Agent, was.Number)
	case IsBeingMerged(was.Task) && (s.Task.Archived || !AwaitsMerge(s.Task)):
		return fault.Conflict("being_pushed", "the forge has been asked to merge task #%d, so it is too late to call that off; wait for its answer, or block the task first", was.Number)
	case mayHaveLanded(was.Task) && was.Blocked == nil && s.Task.Landing == nil && s.Task.State != wire.StateDone:
		return fault.Conflict("being_pushed", "the push of task #%d was cut short, and may have got through; wait for a lander to find out, or block the task first", was.Number)
	}
	return nil
}

// mayHaveLanded reports whether a task's work may be on the base branch, although no lander has said so.
func mayHaveLanded(task wire.Task) bool {
	return task.Run != nil && task.Run.Pushing || task.Landing != nil && task.Landing.InDoubt
}

// withDoubt returns a landing that says whether its last push was cut short.
func withDoubt(landing *wire.Landing, inDoubt bool) *wire.Landing {
	if landing == nil {
		return nil
	}
	changed := *landing
	changed.InDoubt = inDoubt
	return &changed
}

// OutOfRuns reports whether the task has had as many runs of work as the plan allows.
func (p Policy) OutOfRuns(task wire.Task) bool {
	return p.Attempts > 0 && task.Retry.Runs >= p.Attempts
}

// renewRuns is for an action that frees a task for another run. If it has none left, only a trusted actor can give it more.
func (s *step) renewRuns() error {
	switch {
	case !s.Policy.OutOfRuns(s.was.Task):
		return nil
	case !s.by.Trusted:
		return fault.Conflict("attempts_cap", "task #%d has had %d runs, the plan's cap; only a person or an admin token can give it more", s.was.Number, s.was.Retry.Runs)
	}
	s.Task.Retry = wire.Retry{}
	return nil
}
