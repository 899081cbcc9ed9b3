package board

import (
	"cmp"
	"reflect"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Close archives a task that will not be done, and says why. Of is for a duplicate.
type Close struct {
	As wire.ClosedAs
	Of *wire.Original
}

func (a Close) take(s *step) error {
	was := s.was
	if was.ClosedAs == a.As && reflect.DeepEqual(was.DuplicateOf, a.Of) {
		return nil
	}
	if err := cmp.Or(CheckLive(was.Task), s.checkMayClose()); err != nil {
		return err
	}
	s.archive("closed the task")
	s.Task.ClosedAs, s.Task.DuplicateOf = a.As, a.Of
	leaveDone(&s.Task)
	return nil
}

// checkMayClose keeps an agent from settling what is for a person to judge.
func (s *step) checkMayClose() error {
	task := s.was
	done := task.State == wire.StateDone
	switch {
	case done && task.Work != nil && task.Work.Landed:
		return fault.Conflict("landed", "the work of task #%d has landed, so it is too late to close it; archive it instead", task.Number)
	case s.by.Trusted:
		return nil
	case done:
		return fault.Forbidden("forbidden", "task #%d is done, so only people and admin tokens may close it; ask one", task.Number)
	case task.Origin != nil:
		return fault.Forbidden("forbidden", "task #%d came from outside the team, so only people and admin tokens may close it; ask one", task.Number)
	case s.inReview:
		return s.checkMayAccept()
	}
	return nil
}

// leaveDone is for a closed task. None has the state done, so nothing that counts finished work needs to know of closing.
func leaveDone(task *wire.Task) {
	if task.State == wire.StateDone {
		task.State, task.ClosedWhenDone = wire.StateBacklog, true
	}
}

// settleClosing follows every action. A task is no longer closed once it is back on the board, or its work has been merged.
func (s *step) settleClosing() {
	if task := &s.Task; !task.Archived || task.State == wire.StateDone {
		task.ClosedAs, task.DuplicateOf, task.ClosedWhenDone = "", nil, false
	}
}

// KeepClosed gives an imported task the closing that its file has for it.
func KeepClosed(task *wire.Task, inFile wire.Task) {
	if inFile.ClosedAs != "" {
		task.ClosedAs, task.DuplicateOf = inFile.ClosedAs, inFile.DuplicateOf
		leaveDone(task)
	}
}

// CheckClosing refuses a request whose fields do not fit together.
func CheckClosing(in wire.Closing) error {
	switch err := input.CheckChoice("as", in.As, wire.ClosedAsChoices); {
	case err != nil:
		return err
	case in.As == wire.ClosedAsDuplicate && in.Of == "":
		return fault.Invalid("of", "required", "is required for a duplicate; name the task that it repeats")
	case in.As != wire.ClosedAsDuplicate && in.Of != "":
		return fault.Invalid("of", "invalid_value", "is only for a duplicate; leave it out, or close the task as a duplicate")
	}
	return nil
}

// checkClosed accepts what a file says of a task's closing.
func checkClosed(task wire.Task) error {
	switch original := task.DuplicateOf; {
	case task.ClosedAs == "" && original == nil && !task.ClosedWhenDone:
		return nil
	case !task.Archived || task.State == wire.StateDone:
		return fault.Invalid("closed_as", "invalid_value", "is only for a task that is archived, and not done")
	case original != nil && (task.ClosedAs != wire.ClosedAsDuplicate || !ident.Valid(original.ID) || original.ID == task.ID):
		return fault.Invalid("duplicate_of", "invalid_value", "is only for a duplicate, and must name another task")
	}
	return input.CheckChoice("closed_as", task.ClosedAs, wire.ClosedAsChoices)
}

// WaitName names a dependency, and says so if it will not finish by itself.
func WaitName(wait wire.Wait) string {
	if !wait.Archived {
		return Ref(wait.Number)
	}
	return Ref(wait.Number) + " (" + say.Closed(wait.ClosedAs, wait.DuplicateOf) + ")"
}

// wayOut says how to free a task from a dependency that is archived.
func wayOut(wait wire.Wait) string {
	switch ref := Ref(wait.Number); {
	case wait.DuplicateOf > 0:
		return "depend on " + Ref(wait.DuplicateOf) + " instead of " + ref
	case wait.ClosedAs != "":
		return "remove the dependency, or restore " + ref
	default:
		return "restore " + ref + " and finish it, or remove the dependency"
	}
}

// WaitsForClosed tells of the first of some dependencies that is closed, with the way out. It is "" if none is.
func WaitsForClosed(waits []wire.Wait) string {
	for _, wait := range waits {
		if wait.ClosedAs != "" {
			return "it waits for " + WaitName(wait) + "; " + wayOut(wait)
		}
	}
	return ""
}
