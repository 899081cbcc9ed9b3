package imports

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// fields are what an import can update. Their hashes are stored in this order, so add only at the end.
var fields = []struct {
	name string
	text func(wire.Task) string
	copy func(to *wire.Task, from wire.Task)
}{
	{"title", func(t wire.Task) string { return t.Title }, func(to *wire.Task, from wire.Task) { to.Title = from.Title }},
	{"description", func(t wire.Task) string { return t.Description }, func(to *wire.Task, from wire.Task) { to.Description = from.Description }},
	{"assignee", func(t wire.Task) string { return t.Assignee }, func(to *wire.Task, from wire.Task) { to.Assignee = from.Assignee }},
	{"labels", func(t wire.Task) string { return strings.Join(t.Labels, "\n") }, func(to *wire.Task, from wire.Task) { to.Labels = from.Labels }},
	{"capabilities", func(t wire.Task) string { return strings.Join(t.Capabilities, "\n") }, func(to *wire.Task, from wire.Task) { to.Capabilities = from.Capabilities }},
	{"due", func(t wire.Task) string { return *cmp.Or(t.Due, new("")) }, func(to *wire.Task, from wire.Task) { to.Due = from.Due }},
	{"priority", func(t wire.Task) string { return strconv.Itoa(t.Priority) }, func(to *wire.Task, from wire.Task) { to.Priority = from.Priority }},
	{"effort", func(t wire.Task) string { return strconv.FormatFloat(t.Effort, 'g', -1, 64) }, func(to *wire.Task, from wire.Task) { to.Effort = from.Effort }},
	{"metadata", func(t wire.Task) string { return string(t.Metadata) }, func(to *wire.Task, from wire.Task) { to.Metadata = from.Metadata }},
	{"deps", func(t wire.Task) string { return strings.Join(t.Deps, "\n") }, func(to *wire.Task, from wire.Task) { to.Deps = from.Deps }},
	{"parent", func(t wire.Task) string { return *cmp.Or(t.ParentID, new("")) }, func(to *wire.Task, from wire.Task) { to.ParentID = from.ParentID }},
	// move writes these two.
	{"status", func(t wire.Task) string { return t.ColumnID }, func(*wire.Task, wire.Task) {}},
	{"archived", func(t wire.Task) string { return strconv.FormatBool(t.Archived) }, func(*wire.Task, wire.Task) {}},
}

// memo is what a source last said of a task.
type memo struct {
	PlanID string `db:"plan_id"`
	Source string `db:"source"`
	Key    string `db:"key"`
	TaskID string `db:"task_id"`
	Hashes []byte `db:"hashes"`
}

func hashes(task wire.Task) (all []byte) {
	for _, field := range fields {
		all = binary.BigEndian.AppendUint32(all, crc32.ChecksumIEEE([]byte(field.text(task))))
	}
	return all
}

var blankHashes = hashes(board.BlankTask())

func hashOf(all []byte, field int) []byte {
	return all[min(4*field, len(all)):min(4*field+4, len(all))]
}

// memoOf keeps the earlier hash of each field that the file lacks.
func (a *applying) memoOf(i int, task wire.Task) memo {
	now := hashes(task)
	for f, field := range fields {
		if match := a.matches[i]; match != nil && a.Lacks[field.name] {
			copy(hashOf(now, f), hashOf(match.Hashes, f))
		}
	}
	return memo{PlanID: task.PlanID, Source: a.source(), Key: a.Cards[i].Key, TaskID: task.ID, Hashes: now}
}

// changedFields names what the file says differently from last time, so that other edits on the board stay. The
// first time, that is what it fills in or, for what planboard exported, everything.
func (a *applying) changedFields(i int, task wire.Task) map[string]bool {
	was, now, changed := a.matches[i].Hashes, hashes(task), map[string]bool{}
	if was == nil && !strings.HasSuffix(a.Cards[i].Key, task.ID) {
		was = blankHashes
	}
	for f, field := range fields {
		if !a.Lacks[field.name] && !bytes.Equal(hashOf(was, f), hashOf(now, f)) {
			changed[field.name] = true
		}
	}
	return changed
}

// update writes what has changed in the cards that have a task.
func (a *applying) update() error {
	var ids, awaited []string
	cards := map[string]int{}
	for i, match := range a.matches {
		if match == nil {
			continue
		}
		if match.Key == a.Cards[i].Key && len(a.changedFields(i, a.proposed(i))) == 0 {
			a.upload.done.Add(1)
		} else {
			ids, cards[match.ID] = append(ids, match.ID), i
		}
	}
	for some := range slices.Chunk(ids, chunk) {
		var memos []memo
		rewritten, err := tasks.Rewrite(a.tx, some, func(task *wire.Task) error {
			i, before := cards[task.ID], *task
			proposed := a.proposed(i)
			changed := a.changedFields(i, proposed)
			for _, field := range fields {
				if changed[field.name] {
					field.copy(task, proposed)
				}
			}
			moved, err := a.move(i, task, proposed, changed)
			if !moved { // so that the next import tries again
				proposed.ColumnID, proposed.Archived = task.ColumnID, task.Archived
			}
			set, _ := board.Diff(before, *task)
			memos, a.matches[i].changed = append(memos, a.memoOf(i, proposed)), len(set) > 0
			return err
		})
		if err == nil {
			err = a.tx.Exec(`DELETE FROM imported_tasks WHERE task_id = ANY ($1) AND source = $2`, some, a.source())
		}
		if err != nil {
			return err
		}
		if err := cmp.Or(a.tx.Copy("imported_tasks", memos), a.advance(len(some))); err != nil {
			return err
		}
		a.updated, awaited = a.updated+rewritten.Changed, append(awaited, rewritten.Awaited...)
	}
	for some := range slices.Chunk(awaited, chunk) {
		if err := cmp.Or(tasks.RefreshDependents(a.tx, some...), a.advance(0)); err != nil {
			return err
		}
	}
	return nil
}

// move puts a task where the file now has it, unless the rules refuse.
func (a *applying) move(i int, task *wire.Task, proposed wire.Task, changed map[string]bool) (moved bool, err error) {
	columns := a.tx.Plan.Columns
	column, known := columns.ByID(task.ColumnID)
	if changed["status"] || !known {
		column, _ = columns.ByID(proposed.ColumnID)
	}
	archived := task.Archived
	if changed["archived"] {
		archived = proposed.Archived
	}
	if archived == task.Archived && (column.ID == task.ColumnID || !changed["status"]) {
		return true, nil
	}
	outcome, err := tasks.Decide(a.tx, *task, board.Import{To: column, Archived: archived})
	if fault.Is(err, fault.KindConflict) || fault.Is(err, fault.KindForbidden) {
		reason, _, _ := strings.Cut(fault.From(err).Detail, ";") // the fix is for someone who moves it by hand
		a.warnings.Add("%s: %s, so it stays in %s", a.Where(a.Cards[i]), reason, say.Quote(task.Status))
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if column.ID != task.ColumnID || !archived {
		outcome.Task.Rank, err = a.ends.Next(a.tx, column.ID)
	}
	*task = outcome.Task
	return true, err
}
