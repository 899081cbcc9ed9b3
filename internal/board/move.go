package board

import (
	"github.com/planboard-dev/planboard/wire"
)

// Move takes a task to a column, and ends its run. From review to done it is Approve. An agent's word does not make
// a gated task done: that goes to review.
type Move struct {
	To wire.Column
	// Commit is as Approve's.
	Commit string
}

func (a Move) take(s *step) error {
	if a.To.ID == s.was.ColumnID {
		return nil
	}
	toDone := a.To.Kind == wire.KindDone
	if toDone && s.inReview {
		return s.moveToDone(a.To, a.Commit)
	}
	if toDone {
		if err := s.checkStillInReview(a.Commit); err != nil {
			return err
		}
	}
	if !s.was.RunsInReview() || a.To.Kind != wire.KindReview {
		s.cancelRun("moved the task to " + a.To.Name)
	}
	switch {
	case toDone && s.was.State != wire.StateDone && s.needsReviewer():
		s.submit()
	case toDone:
		s.enter(a.To)
	case a.To.Kind == wire.KindReview:
		s.enterReview(a.To)
	default:
		return s.reopen(a.To)
	}
	return nil
}

// moveToDone is for a task that is under review. If it is gated, and the actor is an agent that may not approve it, it
// is where such a move leads already.
func (s *step) moveToDone(done wire.Column, seen string) error {
	mayApprove := s.checkMayAccept() == nil
	if s.was.Landing == nil && s.needsReviewer() && !mayApprove {
		return nil
	}
	return s.approve(done, seen)
}

// checkStillInReview refuses a move that names a commit to approve, if it would make the task done and approve nothing.
func (s *step) checkStillInReview(seen string) error {
	switch {
	case seen == "" || seen == wire.NoCommit:
		return nil
	case underReview(s.was.Task) || s.was.State == wire.StateDone:
		return checkSeen(s.was.Task, seen, "approve")
	}
	return s.notInReview()
}

// needsReviewer reports whether the actor's word is not enough to make the task done.
func (s *step) needsReviewer() bool { return !s.by.Trusted && s.Policy.Gated(s.Task) }

// submit sends the task for review, although no run has vouched for it.
func (s *step) submit() {
	review := &wire.Review{Unverified: s.Task.Check != ""}
	s.applyFate(fate{kind: wire.KindReview, review: review, retry: s.Task.Retry})
	s.Task.Retry.At = nil
}

// enterReview keeps the warning that a task's check was not passed, or gives it to one that an agent brings by hand.
func (s *step) enterReview(column wire.Column) {
	s.enter(column)
	switch {
	case s.inReview:
		s.Task.Review = s.was.Review
	case !s.by.Trusted && s.Task.Check != "":
		s.Task.Review = &wire.Review{Unverified: true}
	}
	if s.was.Landing != nil {
		s.Did = wire.ActionWithdrawApproval
	}
}

// reopen takes a task to a column that is neither for review nor for what is done.
func (s *step) reopen(column wire.Column) error {
	s.enter(column)
	switch {
	case s.inReview:
		return s.sendBack()
	case s.was.State == wire.StateDone && s.by.Trusted:
		s.Task.Retry = wire.Retry{}
	case s.Columns.Queues(column), s.was.Blocked != nil && s.Task.Blocked == nil:
		return s.renewRuns()
	}
	return nil
}

// Add puts a new task in its first column. As with Move, an agent's gated task goes to review and not to done.
type Add struct{ To wire.Column }

func (a Add) take(s *step) error {
	s.vouched = true // nothing is done here that needsReviewer forbids
	switch {
	case a.To.Kind == wire.KindDone && s.needsReviewer():
		s.enterAsItStands(s.Columns[0])
		s.submit()
	case a.To.Kind == wire.KindReview && !s.by.Trusted && s.Task.Check != "":
		s.enterAsItStands(a.To)
		s.submit()
	default:
		s.enterAsItStands(a.To)
	}
	return nil
}

// Tick makes a task done because its line is ticked in a document.
type Tick struct{ To wire.Column }

func (a Tick) take(s *step) error {
	s.vouched = true // an agent may apply only a text that a reviewer has approved
	s.cancelRun("ticked the task in its document")
	s.enter(a.To)
	return nil
}
