package board

import (
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Undo puts a task back where it stood, with its reason for being blocked, its review, its approval and its budgets.
// A run that has ended stays ended. The caller has checked that nobody has built on the change since.
type Undo struct{ To wire.Task }

func (a Undo) take(s *step) error {
	column, found := s.Columns.ByID(a.To.ColumnID)
	if !found {
		return fault.Conflict("undo_conflict", "the column that #%d came from is gone, so nothing was undone", s.was.Number)
	}
	s.Did, s.restoring = wire.ActionUndo, true
	s.cancelRun("undid a change to the task")
	task := &s.Task
	task.Blocked, task.Review, task.Landing = a.To.Blocked, a.To.Review, a.To.Landing
	task.Retry, task.FreshFrom = a.To.Retry, a.To.FreshFrom
	s.restoreWork(a.To)
	s.enterAsItStands(column)
	if task.State == wire.StateDone && a.To.State != wire.StateDone {
		return fault.Conflict("undo_conflict", "the column that #%d came from is now one for what is done, so nothing was undone", s.was.Number)
	}
	return nil
}

// restoreWork brings back work that was discarded, and what people had said of the work. What runners have reported since stays.
func (s *step) restoreWork(to wire.Task) {
	if to.FreshFrom != s.was.FreshFrom {
		s.Task.Work, s.Task.Stack = to.Work, to.Stack
	}
	if IsStoppedByStack(to) {
		s.editStack(func(stack *wire.Stack) { stack.Stop = to.Stack.Stop })
	}
	if old := to.Work; old != nil {
		s.editWork(func(work *wire.TaskWork) {
			work.Accepted, work.Landed, work.Squashed = old.Accepted, old.Landed, old.Squashed
			work.AsPushed = old.AsPushed && old.Commit == work.Commit
		})
	}
}
