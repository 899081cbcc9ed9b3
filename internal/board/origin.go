package board

import (
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Backlog returns the column for work that comes from outside the team. No agent takes a task from it.
func (cs Columns) Backlog() (wire.Column, bool) {
	column, found := cs.FirstOf(wire.KindBacklog)
	return column, found && !cs.Queues(column)
}

// AwaitsPerson reports whether a task came from outside the team, and is in the backlog.
func AwaitsPerson(task wire.Task) bool { return task.Origin != nil && task.State == wire.StateBacklog }

// checkMayLeaveBacklog keeps work that came from outside the team from agents, until a person has seen it.
// An intake's report exists nowhere else, so an agent may not archive that either.
func (s *step) checkMayLeaveBacklog() error {
	if !AwaitsPerson(s.was.Task) || s.by.Trusted {
		return nil
	}
	hidesReport := s.was.Origin.Intake != "" && s.Task.Archived && !s.was.Archived
	if s.Task.State == wire.StateBacklog && !hidesReport {
		return nil
	}
	return fault.Forbidden("forbidden", "task #%d came from outside the team, so only people and admin tokens may take it out of the backlog; ask one", s.was.Number)
}

// FollowIssue gives a task the text that its issue has been merged into, and says whether an edit still waits.
type FollowIssue struct {
	Title, Description string
	EditWaits          bool
}

func (a FollowIssue) take(s *step) (err error) {
	origin := *s.was.Origin
	origin.EditWaits = a.EditWaits
	s.Task.Origin = &origin
	s.Task, err = Edit(s.Task, wire.TaskFields{Title: wire.Set(a.Title), Description: wire.Set(a.Description)})
	return err
}

// Repeat counts another report on the task that an intake made for the first, or notes that the trouble is over.
type Repeat struct {
	At       time.Time
	Resolved bool
}

func (a Repeat) take(s *step) error {
	origin := *s.was.Origin
	if origin.Resolved = a.Resolved; !a.Resolved {
		origin.Count, origin.LastAt = origin.Count+1, a.At.UTC()
	}
	s.Task.Origin = &origin
	return nil
}
