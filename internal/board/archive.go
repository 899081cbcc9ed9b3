package board

import (
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Archive takes a task off the board, and ends its run.
type Archive struct{}

func (Archive) take(s *step) error {
	s.archive("archived the task")
	return nil
}

func (s *step) archive(deed string) {
	s.cancelRun(deed)
	s.Task.Archived = true
}

// Purge ends the run of a task that is about to be deleted.
type Purge struct{}

func (Purge) take(s *step) error {
	s.vouched = true // it takes an admin, and leaves no card to be wrong
	s.archive("purged the task")
	return nil
}

// Restore puts an archived task back in its column.
type Restore struct{ To wire.Column }

func (a Restore) take(s *step) error {
	if !s.was.Archived {
		return nil
	}
	wasAccepted := s.was.ClosedWhenDone || s.was.ClosedAs != "" && s.was.Landing != nil
	if wasAccepted && !s.by.Trusted {
		return fault.Forbidden("forbidden", "restoring task #%d would make it done or approved again, so only people and admin tokens may; ask one", s.was.Number)
	}
	s.vouched = true // only an edit of the columns can have changed what its column means
	s.Task.Archived = false
	s.enterAsItStands(a.To)
	if accepted(s.was.Task, s.Task) && s.Policy.Gated(s.Task) && !s.was.ClosedWhenDone {
		s.submit()
	}
	return nil
}

// Transfer archives a task that is leaving for another plan. Its runs stay behind, and so do its orders unless the actor
// may give them there. So a task cannot leave if that would take it past its gate.
type Transfer struct {
	// TrustedThere means that the actor is trusted in the other plan.
	TrustedThere bool
}

func (a Transfer) take(s *step) error {
	task := s.was
	if s.Policy.Gated(task.Task) && (!s.by.Trusted || !a.TrustedThere) {
		return fault.Forbidden("forbidden", "task #%d needs a check, a review or a landing, so only people and admin tokens may move it to another plan; ask one", task.Number)
	}
	if task.BudgetUSD != nil && (!s.by.Trusted || !a.TrustedThere) { // what it has spent stays behind
		return fault.Forbidden("forbidden", "task #%d has a budget, so only people and admin tokens may move it to another plan; ask one", task.Number)
	}
	if task.Landing != nil {
		return fault.Conflict("not_landed", "task #%d is approved and has not landed; wait for it to land, or ask for changes first", task.Number)
	}
	if task.State != wire.StateDone { // the other plan will not know whose work it is
		if err := s.checkMayAccept(); err != nil {
			return err
		}
	}
	if s.inReview && s.Policy.Lands(task.Task) && task.ReviewedCommit() != "" {
		return fault.Conflict("not_landed", "task #%d has work to land, which would stay behind; approve it, or ask for changes first", task.Number)
	}
	s.Did = wire.ActionTransfer
	s.archive("moved the task to another plan")
	return nil
}

// Matching returns the column for a task that comes from a column of another plan: the one of that name, or else of
// that kind, or else the first. A name alone does not finish a task, or reopen it.
func (cs Columns) Matching(from wire.Column) wire.Column {
	named, found := cs.byName(from.Name)
	if found && (named.Kind == wire.KindDone) == (from.Kind == wire.KindDone) {
		return named
	}
	if column, found := cs.For(from.Kind); found {
		return column
	}
	return cs[0]
}
