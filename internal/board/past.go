package board

import (
	"bytes"
	"maps"
	"slices"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// standingFields say where a task stands, apart from its rank and what is worked out from them.
var standingFields = []string{"column_id", "blocked", "review", "landing", "fresh_from", "retry"}

// Past is a change to a task that its author wants to take back.
type Past struct {
	// Task is the task as it is now.
	Task  wire.Task
	Event wire.Event
	// Since holds the task's later events, newest first.
	Since []wire.Event
}

// Moved reports whether the change gave the task another standing, or another rank.
func (p Past) Moved() bool {
	return p.Event.Set["rank"] != nil || HasAny(p.Event.Set, standingFields...)
}

// HasAny reports whether any of the names is among the fields.
func HasAny(fields wire.Fields, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return fields[name] != nil })
}

// CheckUndoable refuses to take back a change that someone else has written over, or that a run has built on.
func (p Past) CheckUndoable() error {
	if p.Event.Action == wire.ActionTransfer {
		return fault.Conflict("not_undoable", "#%d has gone to another plan; move the card that is there back instead", p.Task.Number)
	}
	for _, later := range p.Since {
		if field := p.overlap(later); field != "" {
			return p.writtenOver(later, field)
		}
	}
	// Its author's own later changes must have been taken back first. One may have brought in someone else's words.
	for _, field := range ContentFields {
		newest := slices.IndexFunc(p.Since, func(later wire.Event) bool { return later.Set[field] != nil })
		if wrote := p.Event.Set[field]; wrote != nil && p.Event.Type != wire.TaskCreated && newest >= 0 && !bytes.Equal(p.Since[newest].Set[field], wrote) {
			return p.writtenOver(p.Since[newest], field)
		}
	}
	return nil
}

func (p Past) writtenOver(later wire.Event, field string) error {
	return fault.Conflict("undo_conflict", "%s has since changed the %s of #%d, so nothing was undone", later.Actor, say.Field(field), p.Task.Number)
}

// BuiltOn is the refusal to take a task off the board, once someone else has added a comment or a file to it.
func (p Past) BuiltOn(later wire.Event) error {
	deed := "commented on"
	if later.Type == wire.AttachmentAdded {
		deed = "attached a file to"
	}
	return fault.Conflict("undo_conflict", "%s has since %s #%d, so nothing was undone", later.Actor, deed, p.Task.Number)
}

// overlap names something of the change's that a later event must be left to keep, or is "".
func (p Past) overlap(later wire.Event) string {
	const place = "place" // what a person calls a task's column, rank and standing
	event := p.Event
	newStanding := HasAny(event.Set, standingFields...) && !onlyReviewed(later)
	if newStanding && worked(later) {
		return place
	}
	if later.ActorID == event.ActorID || later.Action == wire.ActionHandOff {
		return ""
	}
	byLander := later.Set["run"] != nil // since any other run has worked
	switch {
	case event.Set["archived"] != nil && later.Set["archived"] != nil,
		p.Moved() && later.Type == wire.TaskMoved,
		newStanding && HasAny(later.Set, standingFields...) && !byLander:
		return place
	}
	for _, name := range ContentFields {
		if event.Set[name] != nil && later.Set[name] != nil {
			return name
		}
	}
	return ""
}

// onlyReviewed reports whether an event tells how an agent's review is going, and leaves the task where it was.
func onlyReviewed(event wire.Event) bool {
	return event.Set["review"] != nil && !HasAny(event.Set, "state", "column_id", "blocked", "landing", "fresh_from", "retry", "stack")
}

// worked reports whether an event starts or ends a run that an undo cannot be laid over. A lander that is at work, or
// that will try again, has changed nothing yet.
func worked(event wire.Event) bool {
	if event.Set["run"] == nil {
		return false
	}
	for _, fields := range []wire.Fields{event.Set, event.Was} {
		task, err := wire.Task{}.With(wire.Fields{"run": fields["run"]})
		if err != nil || task.Run != nil && task.Run.Kind != wire.RunLand && !task.BeingAnswered() && !task.BeingCombined() {
			return true
		}
	}
	return HasAny(event.Set, "column_id", "blocked", "review", "landing")
}

// Content returns the edit that takes back what the change wrote of the task's content.
func (p Past) Content() (wire.TaskFields, error) {
	edit, err := contentOf(p.Event.Was)
	if !edit.NeedsReview.Given { // or an old workspace would bring the plan's default with it
		edit.NeedsReview = wire.Set(p.Task.NeedsReview)
	}
	return edit, fault.While("reading the task's old content", err)
}

// Standing returns the task with the place that it had before the change, and the action that takes it there.
func (p Past) Standing() (was wire.Task, _ Action, err error) {
	if !HasAny(p.Event.Set, standingFields...) { // only its rank changed
		was, err = p.Task.With(wire.Fields{"rank": p.Event.Was["rank"]})
		return was, Move{To: wire.Column{ID: was.ColumnID}}, fault.While("reading the task's old rank", err)
	}
	old := wire.Fields{}
	for _, event := range append(slices.Clip(p.Since), p.Event) {
		maps.Copy(old, event.Was)
	}
	was, err = p.Task.With(old)
	return was, Undo{To: was}, fault.While("reading where the task stood", err)
}
