package tasks

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// undoReach is how many of a task's latest changes can be taken back.
const undoReach = 100

// Undo takes back changes that the actor made, all or none. It declines if what a change wrote has been
// changed since. The log keeps both the change and its undoing.
func (s *Service) Undo(ctx context.Context, by auth.Actor, planID string, in wire.Undo) (wire.List[wire.Task], error) {
	access := journal.Access{By: by, PlanID: planID, Role: wire.RoleMember}
	return journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (list wire.List[wire.Task], err error) {
		if err := checkCount("changes", len(in.Changes)); err != nil {
			return list, err
		}
		for _, change := range slices.Backward(in.Changes) {
			before, err := lockNamed(tx, "changes", change.TaskID)
			if err != nil {
				return list, err
			}
			after := before
			if err := undo(tx, &after, change.Version); err != nil {
				return list, err
			}
			if after, err = save(tx, before, after); err != nil {
				return list, err
			}
			list.Items = append(list.Items, after)
		}
		return list, nil
	})
}

func undo(tx *journal.Tx, task *wire.Task, version int64) error {
	event, err := undoable(tx, *task, version)
	if err != nil {
		return err
	}
	if event.Type == wire.TaskCreated || event.Type == wire.TaskRestored {
		return archive(tx, task)
	}
	if event.Type == wire.TaskArchived {
		err = restore(tx, task)
	}
	if err := cmp.Or(err, checkLive(*task)); err != nil {
		return err
	}
	content := maps.Clone(event.Was)
	maps.DeleteFunc(content, func(name string, _ json.RawMessage) bool { return !slices.Contains(contentFields, name) })
	var fields wire.TaskFields
	encoded, _ := wire.Encode(content) // it came from JSON
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return err
	}
	if err := update(tx, task, fields); err != nil || event.Was["rank"] == nil && event.Was["column_id"] == nil {
		return err
	}
	was, err := task.With(event.Was)
	if err != nil {
		return err
	}
	return putBack(tx, task, was)
}

// undoable returns the event that gave a task a version, if it is the actor's and nobody has written over it.
func undoable(tx *journal.Tx, task wire.Task, version int64) (event wire.Event, err error) {
	var rows []eventRow
	behind := min(max(task.Version-version, 0), undoReach-1)
	err = tx.Select(&rows, `SELECT body FROM events WHERE task_id = $1 AND type LIKE 'task.%' ORDER BY seq DESC LIMIT $2`, task.ID, behind+1)
	if err != nil {
		return event, err
	}
	i := slices.IndexFunc(rows, func(r eventRow) bool { return string(r.Event.V.Set["version"]) == strconv.FormatInt(version, 10) })
	if i < 0 || rows[i].Event.V.ActorID != tx.By.ID {
		return event, fault.Conflict("not_undoable", "version %d of #%d is not a recent change of yours; only those can be undone", version, task.Number)
	}
	event = rows[i].Event.V
	for _, r := range rows[:i] {
		if later := r.Event.V; later.ActorID != tx.By.ID {
			if field := overlap(event, later); field != "" {
				return event, fault.Conflict("undo_conflict", "%s has since changed the %s of #%d, so nothing was undone", later.Actor, field, task.Number)
			}
		}
	}
	return event, nil
}

// overlap names something that two events both wrote, or is "".
func overlap(event, later wire.Event) string {
	if event.Set["archived"] != nil && later.Set["archived"] != nil ||
		later.Type == wire.TaskMoved && (event.Set["rank"] != nil || event.Set["column_id"] != nil) {
		return "place"
	}
	for _, name := range contentFields {
		if event.Set[name] != nil && later.Set[name] != nil {
			return name
		}
	}
	return ""
}

// putBack gives a task its old rank if that is free, so that several come back in their old order.
func putBack(tx *journal.Tx, task *wire.Task, was wire.Task) error {
	if _, found := tx.Plan.Columns.ByID(was.ColumnID); !found {
		return fault.Conflict("undo_conflict", "the column that #%d came from is gone, so nothing was undone", task.Number)
	}
	var around struct {
		Low  string `db:"low"`
		High string `db:"high"`
	}
	const others = `SELECT rank FROM tasks WHERE column_id = $1 AND NOT archived AND id <> $3`
	_, err := tx.Find(&around, `
		SELECT coalesce((`+others+` AND rank <= $2 ORDER BY rank DESC LIMIT 1), '') AS low,
		       coalesce((`+others+` AND rank > $2 ORDER BY rank LIMIT 1), '') AS high`, was.ColumnID, was.Rank, task.ID)
	if err != nil {
		return err
	}
	err = land(tx, task, gap{was.ColumnID, around.Low, around.High})
	undisturbed := task.Rank == board.RankBetween(around.Low, around.High)
	if task.ColumnID == was.ColumnID && around.Low != was.Rank && undisturbed {
		task.Rank = was.Rank
	}
	return err
}
