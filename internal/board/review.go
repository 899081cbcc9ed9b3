package board

import (
	"cmp"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// Approve makes a task that is in review done, or queues its work to land.
type Approve struct {
	// Commit is the one that the reviewer saw, or wire.NoCommit. If it is empty, they accept whatever the task has.
	Commit  string
	Comment string
}

func (a Approve) take(s *step) error {
	if !underReview(s.was.Task) {
		return s.notInReview()
	}
	s.inReview = true
	done, _ := s.Columns.For(wire.KindDone)
	if current, _ := s.Columns.ByID(s.was.ColumnID); current.Kind == wire.KindDone {
		done = current
	}
	if err := s.approve(done, a.Commit); err != nil {
		return err
	}
	s.Comment = Comment{Field: "comment", Text: a.Comment}
	return s.checkColumn(wire.KindDone)
}

// approve accepts the commit that the task's card shows. seen is as Approve's Commit.
func (s *step) approve(done wire.Column, seen string) error {
	task := s.was
	if task.Planning && task.Doc != nil {
		return fault.Conflict("planning_task", "task #%d is a planning task; approve its plan, the document %s, which starts the work", task.Number, *task.Doc)
	}
	if task.Landing != nil && (s.Policy.Lands(task.Task) || task.Run != nil || task.HeldByStack()) {
		return fault.Conflict("not_landed", "task #%d is accepted already, and will be done when it has landed; `planboard diagnostics` says what it waits for", task.Number)
	}
	if err := cmp.Or(s.checkMayAccept(), checkSeen(task.Task, seen, "approve"), s.checkSaved()); err != nil {
		return err
	}
	s.Did = wire.ActionApprove
	s.cancelReview("approved the work")
	landing := wire.Landing{Commit: task.ReviewedCommit(), ApprovedBy: s.by.Name, Since: s.Now}
	if task.Work != nil {
		landing.Branch = task.Work.Branch
	}
	if task.PullRequest.IsPersons() {
		landing.Branch = task.PullRequest.Branch
	}
	s.editWork(func(work *wire.TaskWork) { work.Accepted = landing.Commit })
	var retry wire.Retry
	if !s.by.Trusted && s.Policy.Merges(task.Task) { // an agent may approve each attempt before its checks fail
		retry.Failures = task.Retry.Failures
	}
	next := s.Policy.accept(task.Task, landing, retry)
	if s.Policy.Merges(task.Task) && ChangesNothing(task.Task) && !task.HeldByStack() { // no forge merges that
		next = fate{kind: wire.KindDone}
	}
	if next.kind == wire.KindDone {
		s.enter(done)
	}
	s.applyFate(next)
	return nil
}

func (s *step) notInReview() error {
	if err := s.checkMayReview(); err != nil {
		return err
	}
	return fault.Conflict("not_in_review", "task #%d is not in review; it is %s", s.was.Number, s.was.State)
}

// RequestChanges returns a task that is in review to the queue, with a comment for its next attempt. It withdraws an
// approval whose work has not landed, and stops the lander.
type RequestChanges struct {
	// Commit is as Approve's.
	Commit  string
	Comment string
	// OnLines means that comments on lines go with it, so that it needs no other.
	OnLines bool
}

func (a RequestChanges) take(s *step) error {
	if err := input.CheckFilled("comment", a.Comment); err != nil && !a.OnLines {
		return err
	}
	if !underReview(s.was.Task) {
		return s.notInReview()
	}
	if err := cmp.Or(s.checkMayReview(), checkSeen(s.was.Task, a.Commit, "ask for changes")); err != nil {
		return err
	}
	s.Comment = Comment{Field: "comment", Text: a.Comment, RequestsChanges: true}
	s.cancelRun("asked for changes")
	s.editWork(func(work *wire.TaskWork) { work.AsPushed = false })
	s.applyFate(fate{kind: s.reworkIn()})
	if err := s.sendBack(); err != nil {
		return err
	}
	return s.checkColumn(s.reworkIn())
}

// sendBack is for an action that has taken a task out of review without accepting its work.
func (s *step) sendBack() error {
	if err := s.checkMayReview(); err != nil {
		return err
	}
	s.Did = wire.ActionRequestChanges
	s.Task.Retry = wire.Retry{}
	return s.renewRuns()
}

// ResolveThread closes a thread on the task's work, or opens it again. The task stays as it is.
type ResolveThread struct{}

func (ResolveThread) take(s *step) error {
	if s.didTheWork() {
		return fault.Forbidden("own_work", "this token did the run, so it cannot resolve a thread on it; reply, and leave that to a reviewer")
	}
	return s.checkMayReview()
}

// StartPlan turns a planning task whose plan was approved into the work itself, and queues it.
type StartPlan struct{ Doc string }

func (a StartPlan) take(s *step) error {
	s.vouched = true // the document has had its review
	s.Did = wire.ActionApprovePlan
	s.Task.Planning, s.Task.Doc = false, &a.Doc
	s.cancelRun("approved the plan")
	s.applyFate(fate{kind: wire.KindReady})
	return nil
}
