package board

import (
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Refile brings a task in line with its plan's edited columns. From is its column as that was. To is the same column as it
// now is, or the one that takes the tasks of a column that is gone. It is no verdict on the task's work.
type Refile struct{ From, To wire.Column }

func (a Refile) take(s *step) error {
	s.Did = wire.ActionEditColumns
	finishes := a.To.Kind == wire.KindDone && a.From.Kind != wire.KindDone
	alike := a.To.ID == a.From.ID || a.To.Kind == a.From.Kind || a.To.Kind == wire.KindReview && s.inReview
	switch {
	case s.was.Archived:
	case finishes && s.was.Landing != nil:
		return fault.Conflict("not_landed", "task #%d is approved and has not landed, so it cannot be done; wait for it to land, or move it elsewhere first", s.was.Number)
	case finishes:
		s.cancelRun("edited the plan's columns")
		s.Task.Blocked, s.Task.Review, s.Task.Retry.At = nil, nil, nil
	case alike:
		s.enterAsItStands(a.To)
		return nil
	case s.was.Landing != nil: // it loses its approval; a run of work would go on
		s.cancelRun("edited the plan's columns")
	}
	s.enter(a.To)
	return nil
}

// Import takes a task to where a file that is imported again has it. A file does less than a Move by whoever imports
// it: it ends no run, lands nothing, withdraws no approval and sends nothing for review.
type Import struct {
	To       wire.Column
	Archived bool
}

func (a Import) take(s *step) error {
	finishes := a.To.Kind == wire.KindDone && s.was.State != wire.StateDone
	withdraws := s.was.Landing != nil && a.To.ID != s.was.ColumnID
	if s.was.Run != nil || withdraws || finishes && (s.Policy.Lands(s.Task) || s.needsReviewer()) {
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

// UndoImport is Undo for a task that an Import moved, and may have archived or restored. Like that, it ends no run.
type UndoImport struct{ To wire.Task }

func (a UndoImport) take(s *step) error {
	if s.was.Run != nil {
		return fault.Conflict("not_moved", "#%d is running", s.was.Number)
	}
	s.Task.Archived = false
	if err := Undo(a).take(s); err != nil {
		return err
	}
	s.Task.Archived = a.To.Archived
	return nil
}
