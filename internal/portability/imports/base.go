package imports

import (
	"fmt"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/portability/formats"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// eachChange visits the changes to a task, newest first, until visit returns false.
func eachChange(tx *journal.Tx, taskID string, visit func(wire.Event) (more bool)) error {
	const page = 20
	for before := tx.Plan.Seq + 1; ; {
		var rows []store.EventRow
		err := tx.Select(&rows, `SELECT body FROM events WHERE task_id = $1 AND seq < $2 AND type LIKE 'task.%' ORDER BY seq DESC LIMIT $3`, taskID, before, page)
		for _, r := range rows {
			if before = r.Event.V.Seq; !visit(r.Event.V) {
				return nil
			}
		}
		if len(rows) < page {
			return fault.While("reading a task's history", err)
		}
	}
}

// lay writes over a task those of some fields that a file can change.
func lay(task *wire.Task, fields wire.Fields) {
	for _, f := range proposal.Fields {
		if value, found := valueIn(fields, f); found {
			f.Copy(task, &value)
		}
	}
}

// baseValue returns a task that has the value which the file last gave a field. If that is lost, as when a plan was
// copied without its history, the value is blank: the merge then only adds, and anything else is a clash.
func (a *applying) baseValue(m memo, f *proposal.Field, ours wire.Task) (wire.Task, error) {
	base, wanted := board.BlankTask(), m.hashes.of(f)
	if f.Digest(&ours) == wanted {
		return ours, nil
	}
	lacking := func(fields wire.Fields) bool {
		if value, found := valueIn(fields, f); found && f.Digest(&value) == wanted {
			base = value
		}
		return f.Digest(&base) != wanted
	}
	if !lacking(m.Fields) {
		return base, nil
	}
	err := eachChange(a.tx, ours.ID, func(event wire.Event) bool { return lacking(event.Was) })
	return base, err
}

// exportMark tells one export of a card from another.
func exportMark(c *formats.Card) string {
	if c.Version > 0 {
		return fmt.Sprint("version ", c.Version)
	}
	return c.UpdatedAt.Format(time.DateTime)
}

// recallExport gives each card that this plan exported the base that it had then, unless that same export has been
// imported before.
func (a *applying) recallExport() error {
	var ids []string
	cards := map[string]int{}
	for i, match := range a.matches {
		if c := a.Cards[i]; match != nil && c.Key == planfile.Key(match.ID) && match.memo.Export != exportMark(c) {
			ids, cards[match.ID] = append(ids, match.ID), i
		}
	}
	for some := range slices.Chunk(ids, chunk) {
		found, err := store.Select(a.tx, store.AllFields, `t.id = ANY ($1)`, some)
		if err != nil {
			return err
		}
		for _, task := range found {
			c, match := a.Cards[cards[task.ID]], a.matches[cards[task.ID]]
			if task, err = a.asExported(task, c); err != nil {
				return err
			}
			match.memo = memo{key: c.Key, hashes: hashesOf(task), Said: planfile.Said{Export: exportMark(c), Comments: match.memo.Comments}}
			if column, exists := a.tx.Plan.Columns.ByID(task.ColumnID); exists && task.Status == c.Status {
				a.columns[c.Status] = column
			}
		}
	}
	return nil
}

// asExported takes a task back to the card's version. An older CSV has only a time, which several changes may share. The
// first of them is taken, so that a doubt ends as a clash and not as lost work.
func (a *applying) asExported(task wire.Task, c *formats.Card) (wire.Task, error) {
	if c.Version >= task.Version || c.Version == 0 && c.UpdatedAt.IsZero() {
		return task, nil
	}
	var later wire.Fields
	err := eachChange(a.tx, task.ID, func(event wire.Event) bool {
		if c.Version == 0 && event.At.Before(c.UpdatedAt) {
			return false
		}
		lay(&task, later)
		if was, _ := (wire.Task{}).With(wire.Fields{"status": later["status"], "version": later["version"]}); was.Version > 0 {
			task.Version = was.Version
			if was.Status != "" {
				task.Status = was.Status
			}
		}
		later = event.Was
		return task.Version > c.Version
	})
	return task, err
}

// assumeBases gives a base to each task that was matched by its title alone, of which the file has never said anything.
// The file may then fill in what is blank, and move a task that has not started.
func (a *applying) assumeBases() error {
	for i, match := range a.matches {
		if match == nil || match.memo.hashes != nil {
			continue
		}
		base, column := board.BlankTask(), a.columns[a.Cards[i].Status]
		base.Title = a.Cards[i].Title
		switch {
		case slices.Contains([]wire.State{wire.StateBacklog, wire.StateWaiting, wire.StateReady}, match.State):
			base.ColumnID = match.ColumnID
		case !a.Exported && (column.Kind == wire.KindReady || column.Kind == wire.KindBacklog):
			base.ColumnID = column.ID // an empty box is no word on a task that is under way
		}
		match.memo.hashes = hashesOf(base)
	}
	return nil
}
