package tasks

import (
	"reflect"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// save stores the change, emits its event, and brings the task's dependents up to date. If nothing changed it does nothing.
func (c *change) save() (wire.Task, error) {
	if !c.changed() {
		return c.before, nil
	}
	set := c.record(c.eventType())
	store.UpdateStanding(c.tx, c.task)
	if err := c.saveContent(set); err != nil {
		return c.task, err
	}
	if set["description"] != nil {
		if err := noteMentions(c.tx, c.task.ID, c.before.Description, c.task.Description); err != nil {
			return c.task, err
		}
	}
	if !c.unawaited && board.MattersToDependents(c.before, c.task) {
		return c.task, RefreshDependents(c.tx, c.task.ID)
	}
	return c.task, nil
}

func (c *change) changed() bool { return c.dragged || !reflect.DeepEqual(c.before, c.task) }

// saveContent stores what people write of the task, if any of that is among the fields that changed.
func (c *change) saveContent(set wire.Fields) error {
	if !board.HasAny(set, board.ContentFields...) {
		return nil
	}
	store.Update(c.tx, c.task)
	if set["deps"] != nil {
		return replaceEdges(c.tx, c.before.Deps, c.task)
	}
	return nil
}

func (c *change) eventType() wire.EventType {
	switch before, after := c.before, c.task; {
	case after.Archived && !before.Archived:
		return wire.TaskArchived
	case before.Archived && !after.Archived:
		return wire.TaskRestored
	case c.dragged || after.ColumnID != before.ColumnID || after.Rank != before.Rank:
		return wire.TaskMoved
	default:
		return wire.TaskUpdated
	}
}

// record gives the task its next version, counts it in its column, and emits its event. It returns the fields that changed.
func (c *change) record(kind wire.EventType) wire.Fields {
	if board.EndsCollisions(c.before, c.task) {
		c.task = endCollisions(c.tx, c.task)
	}
	c.task.Version++
	if c.did != wire.ActionNoteCollisions { // or the inbox, and lists by that time, would reorder when another task changes
		c.task.UpdatedAt = c.tx.Now
	}
	set, was := board.Diff(c.before, c.task)
	count(c.tx, c.before, -1)
	count(c.tx, c.task, 1)
	c.tx.Emit(wire.Event{Type: kind, TaskID: c.task.ID, Action: c.did, Set: set, Was: was})
	dropIfEmptied(c.tx, c.before.ColumnID)
	return set
}

func count(tx *journal.Tx, task wire.Task, n int) {
	if task.Archived {
		return
	}
	tx.Plan.Counts[task.ColumnID] += n
	if tx.Plan.Counts[task.ColumnID] == 0 {
		delete(tx.Plan.Counts, task.ColumnID)
	}
}

// A batch is changes to many tasks, whose dependents are refreshed together.
type batch struct {
	tx *journal.Tx
	// changed holds the tasks that differ from what they were.
	changed []wire.Task
	// awaited holds the ids of those whose dependents the caller must refresh.
	awaited []string
}

// add saves where a task now stands, if that is a change, and returns the fields that changed.
func (b *batch) add(c *change) wire.Fields { return b.addAs(c.eventType(), c) }

func (b *batch) addAs(kind wire.EventType, c *change) wire.Fields {
	if !c.changed() {
		return nil
	}
	set := c.record(kind)
	store.UpdateStanding(b.tx, c.task)
	b.changed = append(b.changed, c.task)
	if board.MattersToDependents(c.before, c.task) {
		b.awaited = append(b.awaited, c.task.ID)
	}
	return set
}

// updateStates stores what nobody chose for some tasks: their ranks, or what they wait for.
func updateStates(tx *journal.Tx, tasks []wire.Task, edit func(i int, task *wire.Task)) {
	all := batch{tx: tx}
	for i, task := range tasks {
		c := begin(tx, task)
		edit(i, &c.task)
		all.addAs(wire.TaskUpdated, c)
	}
}
