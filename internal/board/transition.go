package board

import (
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Rules are what a plan brings to a transition.
type Rules struct {
	Columns Columns
	Policy  Policy
	Now     time.Time
}

// Actor is who takes an action.
type Actor struct {
	Name string
	// CredentialID is the token or session that it presented.
	CredentialID string
	// Trusted means a person or an admin token.
	Trusted bool
}

// Task is a card, with what its runs have left.
type Task struct {
	wire.Task
	Runs Runs
	// Below has its dependencies, by id. It may be nil unless Policy.NeedsDeps says otherwise.
	Below map[string]Dep
	Spending
}

// Spending is what the rules need to know of a task that has a budget. It may be left empty for any other.
type Spending struct {
	// Cost is that of all its runs.
	Cost wire.Cost
	// HasVerdict means that the worker of its open run has given one.
	HasVerdict bool
}

// Runs is what the rules need to know of a task's runs, which are those of work unless it says so. It may be left empty unless Policy.NeedsRuns says otherwise.
type Runs struct {
	// Authors are the credentials that claimed or reported the latest, and the one that has the task's work.
	Authors []string
	// Agents are the names of those who did the latest, or committed any of the task's work.
	Agents []string
	// Reviewed are the commits whose review by an agent has ended.
	Reviewed []string
	// LastAttempt is the number of the latest, or 0.
	LastAttempt int
	// Stopped is the latest whose handoff is due, if there is one. It has only what BeingSaved reads.
	Stopped wire.Run
}

// NeedsRuns reports whether a transition of the task can depend on its Runs.
func (p Policy) NeedsRuns(task wire.Task) bool {
	return p.Gated(task) || underReview(task) || task.InGit() || p.ReviewAgent != "" && task.Run != nil
}

// An Action is something that is done to a card, such as Move or Approve.
type Action interface {
	// take does the action, or refuses it for a reason of its own. The rules that hold for all actions are in guards.go.
	take(s *step) error
}

// Outcome is what an action makes of a task.
type Outcome struct {
	// Task is the task afterwards. Its rank is for the caller to find.
	Task wire.Task
	// Did is what was really done, for the log: a move from review to done is an approval. It is empty for a plain
	// move or edit, and for the doings of a run.
	Did wire.Action
	// ToTop means that the task goes first in its new column, and not last.
	ToTop bool
	// RunEnding is how the run that the task had must now end, or nil.
	RunEnding *Ending
	// LeftReview means that an agent's work no longer waits for a verdict, so no question about it will be answered.
	LeftReview bool
	// Unanswerable means the same of work that still waits, since its budget is spent.
	Unanswerable bool
	// Requeued means that a task which an agent has worked on is in the queue again, where KeepFor may keep it.
	Requeued bool
	// PullEnding is what has become of the task's pull request, to be kept as a landing, or nil.
	PullEnding *Ending
	// Comment goes with the action, unless it is blank.
	Comment Comment
}

// Comment is a text that goes with an action, and the field that it came in.
type Comment struct {
	Field, Text string
	// RequestsChanges and Answers are as in wire.Comment.
	RequestsChanges bool
	Answers         string
}

// Transition says what an action makes of a task, or why this actor may not take it.
func Transition(plan Rules, task Task, by Actor, action Action) (Outcome, error) {
	s := &step{Rules: plan, Outcome: Outcome{Task: task.Task}, was: task, by: by}
	s.inReview = underReview(task.Task) && !plan.reviewInNameOnly(task.Task)
	if err := checkReaches(action, task.Task); err != nil {
		return Outcome{}, err
	}
	if err := action.take(s); err != nil {
		return Outcome{}, err
	}
	s.settleClosing()
	s.settleStack()
	s.settleWork()
	s.settleMerge()
	s.settleReview()
	s.settleWhole()
	s.settleReturn()
	if err := s.settleBudget(action); err != nil {
		return Outcome{}, err
	}
	if err := s.guard(); err != nil {
		return Outcome{}, err
	}
	return s.Outcome, nil
}

// checkReaches refuses an action on an archived task, but for those that are meant for one.
func checkReaches(action Action, task wire.Task) error {
	switch action.(type) {
	case Archive, Close, Purge, Restore, Refile, Import, UndoImport, HandOff, FollowPull, FollowIssue, Repeat, FollowJoins, FollowDeps, ForgetBaseTrial:
		return nil
	default:
		return CheckLive(task)
	}
}

// CheckLive refuses a change to an archived task.
func CheckLive(task wire.Task) error {
	if task.Archived {
		return fault.Conflict("task_archived", "task #%d is archived; restore it first", task.Number)
	}
	return nil
}

// step is one transition while it is worked out.
type step struct {
	Rules
	Outcome
	was Task
	by  Actor
	// inReview means that the task was under review, and only a reviewer may end that.
	inReview bool
	// vouched turns off the guards on review and on the push. An action that sets it says why that is safe.
	vouched bool
	// restoring means that any approval which the task gains is one that it had before, of the same work.
	restoring bool
}

// enter puts the task in a column. Leaving a column unblocks it, takes it out of review and of the queue to land,
// and ends a backoff.
func (s *step) enter(column wire.Column) {
	task := &s.Task
	leaving := task.ColumnID != column.ID
	task.ColumnID, task.Status = column.ID, column.Name
	if task.Archived {
		return
	}
	if leaving {
		task.Review, task.Landing, task.Retry.At = nil, nil, nil
	}
	switch {
	case column.Kind == wire.KindBlocked && task.Blocked == nil:
		task.Blocked = &wire.Block{By: s.by.Name}
	case column.Kind != wire.KindBlocked && task.Blocked != nil && (leaving || task.Blocked.Reason == ""):
		// With no reason, it was blocked only by the kind that its column had.
		task.Blocked, task.Retry = nil, wire.Retry{}
	}
	Derive(task, s.Columns)
}

// enterAsItStands is enter for a task that keeps its reason for being blocked, its review and its approval.
func (s *step) enterAsItStands(column wire.Column) {
	s.Task.ColumnID = column.ID
	s.enter(column)
}

// sendTo puts the task in the plan's column for a kind. If there is none, or it is in one, it stays.
func (s *step) sendTo(kind wire.Kind) {
	current, _ := s.Columns.ByID(s.Task.ColumnID)
	column, found := s.Columns.For(kind)
	if found && current.Kind != kind {
		s.enter(column)
		s.ToTop = kind == wire.KindReady // it has waited its turn once
	}
}

func (s *step) applyFate(f fate) {
	s.sendTo(f.kind)
	task := &s.Task
	task.Blocked, task.Review, task.Landing, task.Retry = f.blocked, f.review, f.landing, f.retry
	Derive(task, s.Columns)
}

// checkColumn refuses an action that has nowhere to send the task.
func (s *step) checkColumn(kind wire.Kind) error {
	if _, found := s.Columns.For(kind); found {
		return nil
	}
	if kind == wire.KindReady {
		return fault.Conflict("no_column", "the plan has no ready or backlog column to return it to; add one")
	}
	return fault.Conflict("no_column", "the plan has no %s column to send it to; add one", kind)
}

// cancelRun ends the task's run, if it has one, because the actor is taking the task elsewhere.
func (s *step) cancelRun(deed string) {
	if s.Task.Run != nil {
		s.endRun(Ending{Outcome: wire.Cancelled, Error: s.by.Name + " " + deed})
	}
}

func (s *step) endRun(end Ending) {
	s.RunEnding = &end
	s.Task.Run = nil
	Derive(&s.Task, s.Columns)
}
