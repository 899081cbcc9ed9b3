package milestones

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// These are the steps of a write to the locked plan, which imports take too.

// maxFormerNames is how many of its old names a milestone is known by, in a file.
const maxFormerNames = 10

// Draft returns a milestone that may join the plan's others. It stores nothing.
func Draft(tx *journal.Tx, others store.MilestoneRows, in wire.NewMilestone) (store.MilestoneRow, error) {
	live := others.Live()
	if len(live) >= board.MaxMilestones {
		return store.MilestoneRow{}, fault.Invalid("name", "too_many", "would be one more than the %d milestones that a plan keeps; delete one first", board.MaxMilestones)
	}
	var last int
	for _, other := range others {
		last = max(last, other.Number)
	}
	m, err := live.Edit(wire.Milestone{}, board.MilestonePatchOf(in))
	return store.MilestoneRow{
		PlanID: tx.Plan.ID, ID: ident.New(), Number: last + 1, Name: m.Name, Start: m.Start, Due: m.Due, CreatedAt: tx.Now,
	}, err
}

// Edit writes the fields that are given, if that is a change.
func Edit(tx *journal.Tx, all board.Milestones, row *store.MilestoneRow, patch wire.MilestonePatch) error {
	was := board.MilestoneFields(row.Milestone())
	edited, err := all.Edit(row.Milestone(), patch)
	if err != nil || board.MilestoneFields(edited) == was {
		return err
	}
	if edited.Name != was.Name {
		names := append(slices.Clone(row.FormerNames), was.Name)
		row.FormerNames = names[max(len(names)-maxFormerNames, 0):]
	}
	row.Name, row.Start, row.Due = edited.Name, edited.Start, edited.Due
	return save(tx, *row, wire.MilestoneUpdated, &was)
}

// Close records how an open milestone stands, and carries its unfinished tasks over to the heir, which may be nil.
func Close(tx *journal.Tx, row *store.MilestoneRow, heir *string) error {
	standing, err := counted(tx, *row)
	if err != nil {
		return err
	}
	if row.Carried, err = tasks.CarryOver(tx, row.ID, heir); err != nil {
		return err
	}
	row.ClosedAt, row.Done = new(tx.Now), standing.Done
	if row.Carried > 0 {
		row.CarriedTo = heir
	}
	return Save(tx, *row, wire.MilestoneClosed)
}

// Delete takes a milestone's tasks out of it, and removes it.
func Delete(tx *journal.Tx, row store.MilestoneRow) error {
	if err := tasks.ClearMilestone(tx, row.ID); err != nil {
		return err
	}
	row.Deleted = true
	return Save(tx, row, wire.MilestoneDeleted)
}

// Save stores a milestone, and emits an event about it.
func Save(tx *journal.Tx, row store.MilestoneRow, event wire.EventType) error {
	return save(tx, row, event, nil)
}

func save(tx *journal.Tx, row store.MilestoneRow, event wire.EventType, was *wire.NewMilestone) error {
	if err := store.SaveMilestone(tx, row); err != nil {
		return err
	}
	return tx.EmitData(event, "", wire.MilestoneEvent{
		ID: row.ID, NewMilestone: board.MilestoneFields(row.Milestone()), Was: was, Done: row.Done, Carried: row.Carried, CarriedTo: row.CarriedTo,
	})
}

// CopyAll gives a new plan another's milestones as they would start: open, and with no dates. A closed one comes only if
// some of its tasks do. The new plan's saved views follow them.
func CopyAll(tx *journal.Tx, fromPlanID string, withTasks bool) error {
	originals, err := store.Milestones(tx, fromPlanID)
	if err != nil {
		return err
	}
	var inUse []string
	err = tx.Select(&inUse, `SELECT DISTINCT milestone_id FROM tasks WHERE plan_id = $1 AND $2 AND milestone_id IS NOT NULL AND NOT archived`, fromPlanID, withTasks)
	if err != nil {
		return fault.While("listing the milestones that have tasks", err)
	}
	var copies store.MilestoneRows
	for _, original := range originals {
		if !original.Open() && !slices.Contains(inUse, original.ID) {
			continue
		}
		row, err := Draft(tx, copies, wire.NewMilestone{Name: original.Name})
		if err == nil {
			err = Save(tx, row, wire.MilestoneCreated)
		}
		if err == nil {
			err = tx.Exec(`UPDATE saved_views SET query = replace(query, $2, $3) WHERE plan_id = $1`, tx.Plan.ID, "milestone="+original.ID, "milestone="+row.ID)
		}
		if err != nil {
			return err
		}
		copies = append(copies, row)
	}
	return nil
}
