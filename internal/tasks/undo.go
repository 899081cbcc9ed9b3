package tasks

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// UndoReach is how many of a task's latest changes can be taken back.
const UndoReach = 100

// Undo takes back changes that the actor made, all or none. It declines if what a change wrote has been
// changed since. The log keeps both the change and its undoing.
func (s *Service) Undo(ctx context.Context, by auth.Actor, planID string, in wire.Undo) (wire.List[wire.Task], error) {
	return journal.Write(ctx, s.journal, asMember(by, planID), func(tx *journal.Tx) (list wire.List[wire.Task], err error) {
		if err := checkCount("changes", len(in.Changes)); err != nil {
			return list, err
		}
		for _, unwanted := range slices.Backward(in.Changes) {
			task, err := LoadNamed(tx, "changes", unwanted.TaskID)
			if err != nil {
				return list, err
			}
			task, err = undo(tx, task, unwanted.Version)
			if err != nil {
				return list, err
			}
			list.Items = append(list.Items, task)
		}
		return list, nil
	})
}

func undo(tx *journal.Tx, before wire.Task, version int64) (wire.Task, error) {
	after, err := changeBack(tx, before, func(c *change) error { return c.undo(version) })
	if err != nil {
		return after, err
	}
	return after, undoThreads(tx, after, version)
}

// changeBack is changeTask that leaves a task which it makes done again with the time at which it was finished.
func changeBack(tx *journal.Tx, before wire.Task, steps func(*change) error) (wire.Task, error) {
	var doneAt *time.Time
	if _, err := tx.Find(&doneAt, `SELECT done_at FROM tasks WHERE id = $1`, before.ID); err != nil {
		return before, fault.While("reading when the task was done", err)
	}
	after, err := changeTask(tx, before, steps)
	if err != nil || doneAt == nil || before.State == wire.StateDone || after.State != wire.StateDone {
		return after, err
	}
	return after, fault.While("storing when the task was done", tx.Exec(`UPDATE tasks SET done_at = $2 WHERE id = $1`, after.ID, doneAt))
}

func (c *change) undo(version int64) error {
	past, err := loadPast(c.tx, c.task, version)
	if err != nil {
		return err
	}
	if err := past.CheckUndoable(); err != nil {
		return err
	}
	c.did = wire.ActionUndo
	switch past.Event.Type {
	case wire.TaskCreated:
		return c.takeOff(past)
	case wire.TaskArchived:
		if err := c.restore(); err != nil {
			return err
		}
	case wire.TaskRestored:
		if past.Event.Action == wire.ActionUndo && !c.task.Archived { // it may have taken back an edit too
			if err := c.revert(past); err != nil {
				return err
			}
		}
		return c.takeOff(past)
	}
	return c.revert(past)
}

func (c *change) revert(past board.Past) error {
	content, err := past.Content()
	if err != nil {
		return err
	}
	if err := c.update(content); err != nil {
		return err
	}
	return c.putBack(past)
}

// takeOff archives a task that an event put on the board, unless someone else has added to it since.
func (c *change) takeOff(past board.Past) error {
	var rows []store.EventRow
	err := c.tx.Select(&rows, `
		SELECT body FROM events
		WHERE task_id = $1 AND seq > $2 AND type = ANY ($3) AND strpos(body::text, '"actor_id":"' || $4 || '"') = 0
		ORDER BY seq LIMIT 1`, c.task.ID, past.Event.Seq, []string{string(wire.CommentAdded), string(wire.AttachmentAdded)}, c.tx.By.ID)
	if err != nil {
		return fault.While("reading what others have added to the task", err)
	}
	if len(rows) > 0 {
		return past.BuiltOn(rows[0].Event.V)
	}
	var number int
	built, err := c.tx.Find(&number, `
		SELECT number FROM tasks WHERE parent_id = $1 AND NOT archived
		UNION ALL SELECT t.number FROM task_deps d JOIN tasks t ON t.id = d.task_id WHERE d.dep_id = $1 AND NOT t.archived
		LIMIT 1`, c.task.ID)
	if err != nil {
		return fault.While("reading the tasks that build on it", err)
	}
	if built && past.Event.Was["closed_as"] == nil { // what waited for a closed task waits for it again
		return fault.Conflict("undo_conflict", "#%d is now a part of #%d or depends on it, so nothing was undone", number, c.task.Number)
	}
	return c.archiveAsBefore(past.Event)
}

// loadPast returns the event that gave a task a version, if it is the writer's, and those that followed.
func loadPast(tx *journal.Tx, task wire.Task, version int64) (board.Past, error) {
	var rows []store.EventRow
	behind := min(max(task.Version-version, 0), UndoReach-1)
	err := tx.Select(&rows, `SELECT body FROM events WHERE task_id = $1 AND type LIKE 'task.%' ORDER BY seq DESC LIMIT $2`, task.ID, behind+1)
	if err != nil {
		return board.Past{}, fault.While("reading the task's latest changes", err)
	}
	past := board.Past{Task: task}
	for _, r := range rows {
		event := r.Event.V
		if string(event.Set["version"]) == strconv.FormatInt(version, 10) && event.ActorID == tx.By.ID {
			past.Event = event
			return past, nil
		}
		past.Since = append(past.Since, event)
	}
	return past, fault.Conflict("not_undoable", "version %d of #%d is not a recent change of yours; only those can be undone", version, task.Number)
}

// putBack returns a task to where it stood before an event, if the event changed that.
func (c *change) putBack(past board.Past) error {
	if !past.Moved() {
		return nil
	}
	was, action, err := past.Standing()
	if err != nil {
		return err
	}
	at, err := oldPosition(c.tx, was.ID, was.ColumnID, was.Rank)
	if err != nil {
		return err
	}
	if err := c.applyAt(at, action); err != nil || c.task.FreshFrom == c.before.FreshFrom {
		return err
	}
	return c.catchUpOnWork()
}

// catchUpOnWork takes in what a stopped run reported while its task's work stood discarded.
func (c *change) catchUpOnWork() error {
	var r struct {
		Attempt  int    `db:"attempt"`
		Branch   string `db:"branch"`
		Commit   string `db:"commit_id"`
		Metadata []byte `db:"metadata"`
	}
	_, err := c.tx.Find(&r, `
		SELECT attempt, branch, commit_id, metadata FROM runs
		WHERE task_id = $1 AND reporter_id <> '' AND commit_id <> '' ORDER BY ordinal DESC LIMIT 1`, c.task.ID)
	if err != nil {
		return fault.While("reading the task's stopped runs", err)
	}
	run := wire.Run{Kind: wire.RunWork, Attempt: r.Attempt, Branch: r.Branch, Commit: r.Commit, Metadata: r.Metadata}
	return c.apply(board.HandOff{Work: board.WorkOf(run, c.task.Check)})
}
