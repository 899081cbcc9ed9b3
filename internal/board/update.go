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
	switch {
	case s.Task.Planning == was.Planning:
		return nil
	case was.Run != nil: // its worker was told otherwise
		return fault.Conflict("already_claimed", "cannot change while task #%d is running; stop it first", was.Number).On("planning")
	case was.Landing != nil:
		return fault.Conflict("not_landed", "cannot change while task #%d waits to land; ask for changes first", was.Number).On("planning")
	}
	return nil
}
