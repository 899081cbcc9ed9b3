package board

import (
	"fmt"

	"github.com/planboard-dev/planboard/wire"
)

// FollowPull records what a forge says of a task's pull request. If that is news, it moves the task.
type FollowPull struct{ Pull wire.PullRequest }

func (a FollowPull) take(s *step) error {
	s.vouched = true // the forge's word is a fact, which no reviewer can refuse
	was, now := s.was.PullRequest, a.Pull
	if was == nil || was.URL != now.URL {
		was = &wire.PullRequest{}
	}
	s.Task.PullRequest = &now
	s.editWork(func(work *wire.TaskWork) { work.NoPull = "" })
	if now.IsPersons() {
		s.Task.Work = nil
	}
	turned := now.State != was.State
	switch {
	case s.was.State == wire.StateDone:
	case turned && now.State == wire.PullMerged:
		s.finishMerged()
	case s.was.Archived, !HoldsWork(s.Task):
	case turned && now.State == wire.PullClosed:
		s.blockClosed()
	case now.IsPersons():
		mended := was.Checks == wire.ChecksFailed && now.Checks == wire.ChecksPassed && s.was.Landing == nil
		if turned || mended || now.Commit != was.Commit || now.Draft != was.Draft {
			s.followPerson()
		}
	case turned && s.blockedByClosing():
		s.Did = wire.ActionFollowForge
		s.applyFate(fate{kind: wire.KindReview, review: &wire.Review{}, retry: s.was.Retry})
	}
	return nil
}

// HoldsWork reports whether the task's pull request is for the work that the task has now, and not for one that has
// been discarded or replaced.
func HoldsWork(task wire.Task) bool {
	pull := task.PullRequest
	return pull != nil && (pull.Author != "" || task.Work != nil && task.Work.Branch == pull.Branch && task.Repo() == pull.Repo)
}

// NeedsPull reports whether a task's work waits for a pull request to be opened. Work in a stack gets one when all below it has
// landed, so that nobody can merge that through it.
func (p Policy) NeedsPull(task wire.Task) bool {
	switch {
	case task.State != wire.StateReview || task.Archived || task.Planning || !p.Joined.Has(task.Repo()) || task.HeldByStack():
		return false
	case task.Work == nil || task.Work.Branch == "" || ChangesNothing(task) || isMerged(task, task.ReviewedCommit()):
		return false
	}
	return !task.PullRequest.IsOpen() || !HoldsWork(task)
}

// ShowsPulledCommit reports whether a task is in review, and its open pull request is at the commit that it shows.
func ShowsPulledCommit(task wire.Task) bool {
	pull := task.PullRequest
	return task.State == wire.StateReview && !task.Archived && pull.IsOpen() && HoldsWork(task) && sameCommit(pull.Commit, task.ReviewedCommit())
}

func isMerged(task wire.Task, commit string) bool {
	pull := task.PullRequest
	return pull != nil && pull.State == wire.PullMerged && sameCommit(pull.Commit, commit)
}

// finishMerged makes the task done. One that is archived stays so, and frees its dependents.
func (s *step) finishMerged() {
	pull := s.Task.PullRequest
	s.Did, s.PullEnding = wire.ActionFollowForge, &Ending{Outcome: wire.Completed}
	s.cancelRun(fmt.Sprintf("saw that pull request #%d was merged", pull.Number))
	s.Task.Archived = false
	s.applyFate(done(s.was.Retry))
	s.Task.Archived = s.was.Archived
	s.editWork(func(work *wire.TaskWork) {
		work.Accepted, work.Landed, work.Squashed = pull.Commit, true, true
		if sameCommit(work.MovedTo, pull.Commit) {
			work.MovedTo = ""
		}
	})
}

func closedReason(pull *wire.PullRequest) string {
	return fmt.Sprintf("Pull request #%d was closed without being merged into %s. Reopen it, or unblock the card to have it worked on again.", pull.Number, pull.Base)
}

func (s *step) blockClosed() {
	reason := closedReason(s.Task.PullRequest)
	s.Did, s.PullEnding = wire.ActionFollowForge, &Ending{Outcome: wire.Blocked, Error: reason}
	s.cancelRun(fmt.Sprintf("saw that pull request #%d was closed", s.Task.PullRequest.Number))
	retry := s.was.Retry
	retry.At = nil
	s.applyFate(fate{kind: wire.KindBlocked, blocked: &wire.Block{Reason: reason, By: s.by.Name}, retry: retry})
}

func (s *step) blockedByClosing() bool {
	return s.was.Blocked != nil && s.was.PullRequest != nil && s.was.Blocked.Reason == closedReason(s.was.PullRequest)
}

// followPerson takes the task to where a person's pull request stands. An approval was of another commit, and goes.
func (s *step) followPerson() {
	blocked := s.was.Blocked != nil && !s.was.Blocked.GaveUp && !s.blockedByClosing()
	if blocked || s.was.State == wire.StateRunning {
		s.Task.Landing = nil
		return
	}
	s.Did = wire.ActionFollowForge
	if s.Task.PullRequest.Draft && s.reworkIn() == wire.KindActive {
		s.applyFate(fate{kind: wire.KindActive, retry: s.was.Retry})
		return
	}
	s.submit()
}

// reworkIn is the kind of column for work that is sent back. A person's goes back to them, and not to the agents' queue.
func (s *step) reworkIn() wire.Kind {
	if _, hasActive := s.Columns.For(wire.KindActive); hasActive && s.Task.PullRequest.IsPersons() && s.Task.PullRequest.IsOpen() {
		return wire.KindActive
	}
	return wire.KindReady
}

// editPull changes the task's pull request, if it has one, and leaves the task that it came from alone.
func (s *step) editPull(edit func(*wire.PullRequest)) {
	if s.Task.PullRequest != nil {
		pull := *s.Task.PullRequest
		edit(&pull)
		s.Task.PullRequest = &pull
	}
}

// RejectPull sends back work whose pull request has failed its checks, or cannot be merged into the base.
type RejectPull struct {
	// Ending has the outcome check_failed or conflict.
	Ending
}

func (a RejectPull) take(s *step) error {
	s.vouched = true // as when a lander finds the same
	if err := s.checkColumn(s.reworkIn()); err != nil {
		return err
	}
	s.Did = wire.ActionFollowForge
	s.cancelRun("sent the work back")
	if s.was.PullRequest.IsPersons() {
		s.Comment = Comment{Text: a.Error + "."}
		s.applyFate(fate{kind: s.reworkIn(), retry: s.was.Retry})
		return nil
	}
	landing := s.was.Task
	landing.Run = &wire.OpenRun{Kind: wire.RunLand, Agent: s.by.Name}
	if a.Outcome == wire.CheckFailed {
		landing.Landing = nil // it spends a retry, approved or not
	}
	next := s.fateOf(landing, a.Ending)
	a.GaveUp = next.blocked != nil
	s.PullEnding = &a.Ending
	s.applyFate(next)
	return nil
}

// ChangesAskedOnForge returns a task that is in review, with a reviewer's comment. A task that is elsewhere only gets the
// comment, and loses any approval. It renews no budget, since a bot may have the right to review.
type ChangesAskedOnForge struct{ Comment string }

func (a ChangesAskedOnForge) take(s *step) error {
	s.vouched = true // the reviewer may push to the repository
	s.Comment, s.Task.Landing = Comment{Text: a.Comment, RequestsChanges: true}, nil
	if s.was.State == wire.StateReview && s.checkColumn(s.reworkIn()) == nil {
		s.Did = wire.ActionRequestChanges
		s.cancelRun("asked for changes")
		s.editWork(func(work *wire.TaskWork) { work.AsPushed = false })
		s.applyFate(fate{kind: s.reworkIn(), retry: s.was.Retry})
	}
	return nil
}

// NoteNoPull records why a forge would not open a pull request for a task's work.
type NoteNoPull struct{ Why string }

func (a NoteNoPull) take(s *step) error {
	s.editWork(func(work *wire.TaskWork) { work.NoPull = a.Why })
	return nil
}
