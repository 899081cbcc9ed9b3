package imports

import (
	"context"
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// undoing is one import on its way back out.
type undoing struct {
	record
	tx *journal.Tx
	// others are the plan's later imports.
	others []record
	// milestones are the plan's, as they were before the undo, and live are those of them that are not deleted.
	milestones store.MilestoneRows
	live       board.Milestones
	ends       tasks.Ends
	// ranks holds the column and the rank of each task that has been put back.
	ranks  map[[2]string]bool
	edits  listing[wire.CardEdit]
	kept   listing[wire.KeptCard]
	answer wire.UndoneImport
}

// Undo takes an import back. It archives the cards that it made, and gives the others their old values, by the same merge:
// what has been edited since stays. If that leaves a card that cannot go back, nothing is undone, unless SkipChanged.
func (s *Service) Undo(ctx context.Context, by auth.Actor, planID, id string, in wire.ImportUndo) (wire.UndoneImport, error) {
	write := journal.Write[wire.UndoneImport]
	if in.DryRun {
		write = journal.Rehearse[wire.UndoneImport]
	}
	access := journal.Access{By: by, PlanID: planID, Role: wire.RoleMember, EvenArchived: true, Long: true}
	return write(ctx, s.journal, access, func(tx *journal.Tx) (none wire.UndoneImport, _ error) {
		u, err := beginUndo(tx, id)
		if err != nil {
			return none, err
		}
		if err := u.takeBack(); err != nil {
			return none, err
		}
		if len(u.kept.items) > 0 && !in.SkipChanged && !in.DryRun {
			return none, u.conflict()
		}
		if err := u.finish(); err != nil {
			return none, err
		}
		answer := u.answer
		answer.Edits, answer.EditsLeftOut, answer.Kept, answer.KeptLeftOut = u.edits.list(), u.edits.leftOut, u.kept.list(), u.kept.leftOut
		answer.Import, answer.DryRun = u.wire(), in.DryRun
		answer.Import.Undone = !in.DryRun
		return answer, nil
	})
}

func beginUndo(tx *journal.Tx, id string) (*undoing, error) {
	records, err := recordsOf(tx, tx.Plan.ID)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(records, func(r record) bool { return r.ID == id })
	if at < 0 {
		missing := fault.NotFound("import")
		missing.Detail = fmt.Sprintf("the plan has no such import among its latest %d; only those can be undone", maxRecords)
		return nil, missing
	}
	u := &undoing{record: records[at], tx: tx, others: records[:at], ends: tasks.Ends{}, ranks: map[[2]string]bool{}}
	u.UndoFromSeq, u.answer.Warnings = tx.Plan.Seq, []string{}
	later := slices.IndexFunc(u.others, func(r record) bool { return r.Source == u.Source && !r.undone() })
	switch {
	case u.ActorID != tx.By.ID && tx.By.Has(wire.RoleAdmin) != nil:
		return nil, fault.Forbidden("forbidden", "%s made this import, so only they or an admin of the plan can undo it; ask one", u.Actor)
	case u.undone():
		return nil, fault.Conflict("already_undone", "this import has been undone already; to have its cards back, import the file again")
	case tx.Plan.Archived:
		return nil, fault.Conflict("plan_archived", "the plan is archived; restore it first")
	case later >= 0:
		return nil, fault.Conflict("undo_conflict", "%s has since imported a newer copy of this file; undo that import first", u.others[later].Actor)
	}
	u.milestones, err = store.AllMilestones(tx, tx.Plan.ID)
	u.live = u.milestones.Live()
	return u, err
}

func (u *undoing) takeBack() error {
	if u.MadePlan && u.tx.Plan.Seq == u.ToSeq { // the plan holds nothing else
		if u.tx.By.Has(wire.RoleAdmin) == nil {
			u.tx.Plan.Archived, u.answer.PlanArchived = true, true
			u.tx.Announce(wire.PlanArchived)
			return nil
		}
		u.warn("the plan stays; it can be archived by an admin")
	}
	for _, step := range []func() error{u.restoreUpdated, u.archiveMade, u.restoreMilestones, u.restoreColumns} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (u *undoing) keep(task wire.Task, reason string) {
	u.kept.add(wire.KeptCard{TaskID: task.ID, Number: task.Number, Title: task.Title, Reason: reason})
}

func (u *undoing) conflict() error {
	first, others := u.kept.items[0], ""
	if more := len(u.kept.items) + u.kept.leftOut - 1; more > 0 {
		others = fmt.Sprintf(", and %s cannot go back either", say.Count(more, "other card"))
	}
	return fault.Conflict("undo_conflict", "nothing was undone, since %s %s cannot go back (%s)%s; to undo the rest, set skip_changed",
		board.Ref(first.Number), say.Quote(first.Title), first.Reason, others)
}

// restoreColumns removes the columns that the import added, if they are empty, and gives others their names back.
func (u *undoing) restoreColumns() (err error) {
	plan := &u.tx.Plan
	old := plan.Columns
	for _, change := range u.Columns.V {
		column, exists := plan.Columns.ByID(change.ID)
		switch {
		case !exists:
		case column.Name != change.Name:
			u.warn("the column %s has been renamed since, and stays", say.Quote(column.Name))
		case change.OldName != "":
			if !renameColumn(u.tx, column.ID, change.OldName) {
				u.warn("the column %s keeps its name; calling it %s again takes an admin, and a name that is free", say.Quote(column.Name), say.Quote(change.OldName))
			}
		case plan.Counts[column.ID] > 0, len(plan.Columns) == 1, u.tx.By.Has(wire.RoleAdmin) != nil:
			u.warn("the column %s stays; it can be removed by an admin, once it is empty", say.Quote(column.Name))
		default:
			specs := slices.DeleteFunc(plan.Columns.Specs(), func(spec wire.ColumnSpec) bool { return spec.ID == column.ID })
			if plan.Columns, err = plan.Columns.Arrange(specs); err != nil {
				return err
			}
		}
	}
	if err := storeLanes(u.tx, u.Source, u.OldLanes.V); err != nil || slices.Equal(old, plan.Columns) {
		return err
	}
	u.tx.Announce(wire.PlanUpdated)
	return tasks.FollowColumns(u.tx, old, plan.Columns[0])
}

func (u *undoing) warn(format string, args ...any) {
	u.answer.Warnings = append(u.answer.Warnings, fmt.Sprintf(format, args...))
}

func (u *undoing) finish() error {
	err := u.tx.EmitData(wire.PlanImportUndone, "", wire.ImportEvent{Format: u.Format, Tasks: u.answer.Archived, Updated: u.answer.Restored})
	if err != nil {
		return err
	}
	return fault.While("recording the undo", u.tx.Exec(`
		WITH forgotten AS (DELETE FROM replaced_imported_tasks WHERE import_id = $2 AND plan_id = $1)
		UPDATE imports SET undo_from_seq = $3, undo_to_seq = $4 WHERE plan_id = $1 AND id = $2`, u.PlanID, u.ID, u.UndoFromSeq, u.tx.Plan.Seq))
}

// eachEvent visits the events of some tasks, after one seq and up to another.
func (u *undoing) eachEvent(ids []string, after, last int64, visit func(wire.Event)) error {
	const page = 2 * chunk
	for {
		var rows []store.EventRow
		err := u.tx.Select(&rows, `SELECT body FROM events WHERE task_id = ANY ($1) AND seq > $2 AND seq <= $3 ORDER BY seq LIMIT $4`, ids, after, last, page)
		for _, r := range rows {
			visit(r.Event.V)
			after = r.Event.V.Seq
		}
		if len(rows) < page {
			return fault.While("reading the tasks' history", err)
		}
	}
}

// rewrite is tasks.Revert, and brings what waits for the tasks up to date.
func (u *undoing) rewrite(ids []string, edit func(*wire.Task) error) error {
	rewritten, err := tasks.Revert(u.tx, ids, edit)
	if err == nil {
		err = tasks.RefreshDependents(u.tx, rewritten.Awaited...)
	}
	if err != nil {
		return err
	}
	return u.tx.Spill()
}
