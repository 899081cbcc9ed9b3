package board

import (
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Refile brings a task in line with its plan's edited columns. To is its own column as that now is, or the one that
// takes the tasks of a column that is gone. It is no verdict on the task's work, and a run of work goes on.
type Refile struct{ To wire.Column }

func (a Refile) take(s *step) error {
	s.Did = wire.ActionEditColumns
	gone := a.To.ID != s.was.ColumnID
	if s.was.Archived {
		s.enter(a.To)
		return nil
	}
	if a.To.Kind == wire.KindDone && s.was.Landing != nil {
		return fault.Conflict("not_landed", "task #%d is approved and has not landed, so it cannot be done; wait for it to land, or move it elsewhere first", s.was.Number)
	}
	if a.To.Kind == wire.KindDone || gone && s.was.Landing != nil && a.To.Kind != wire.KindReview {
		s.cancelRun("edited the plan's columns")
	}
	if a.To.Kind == wire.KindReview && underReview(s.was.Task) {
		s.start(a.To) // its warning, and its approval, go with it
	} else {
		s.enter(a.To)
	}
	return nil
}

// Import takes a task to where a file that is imported again has it. A file does less than a Move by whoever imports
// it: it ends no run, lands nothing and sends nothing for review.
type Import struct {
	To       wire.Column
	Archived bool
}

func (a Import) take(s *step) error {
	finishes := a.To.Kind == wire.KindDone && s.was.State != wire.StateDone
	if s.was.Run != nil || finishes && (s.Policy.Lands(s.Task) || s.needsReviewer()) {
		return fault.Conflict("not_moved", "#%d is running, or needs a check, a review or a landing", s.was.Number)
	}
	s.Task.Archived = false
	if a.To.ID == s.was.ColumnID {
		s.enter(a.To)
	} else if err := (Move{To: a.To}).take(s); err != nil {
		return err
	}
	s.Task.Archived = a.Archived
	return nil
}
