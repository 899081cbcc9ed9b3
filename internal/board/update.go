package board

import (
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Update writes the fields that are given, but for the status, which is a Move. It does not know whether the deps and
// the parent exist.
type Update struct{ Fields wire.TaskFields }

func (a Update) take(s *step) (err error) {
	was := s.was.Task
	if s.Task, err = s.Policy.editTask(was, a.Fields); err != nil {
		return err
	}
	if !s.by.Trusted {
		if err := CheckOrdersKept(was, s.Task); err != nil {
			return err
		}
	}
	replanned := s.Task.Planning != was.Planning
	switch {
	case replanned && was.Run != nil: // its worker was told otherwise
		return fault.Conflict("already_claimed", "cannot change while task #%d is running; stop it first", was.Number).On("planning")
	case replanned && was.Landing != nil:
		return waitsToLand(was).On("planning")
	case replanned && s.inReview && !s.by.Trusted: // approving it would then land nothing
		return fault.Forbidden("forbidden", "only people and admin tokens may change this while task #%d is in review", was.Number).On("planning")
	case s.Task.Workspace != was.Workspace && was.Landing != nil:
		return waitsToLand(was).On("workspace")
	}
	return nil
}

func waitsToLand(task wire.Task) *fault.Error {
	return fault.Conflict("not_landed", "cannot change while task #%d waits to land; ask for changes first", task.Number)
}
