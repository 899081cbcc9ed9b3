package imports

import (
	"encoding/json"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/milestones"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// restoreMilestones deletes the milestones that the import added, unless they have cards, and gives others their dates back.
func (u *undoing) restoreMilestones() error {
	var events []store.EventRow
	err := u.tx.Select(&events, `SELECT body FROM events WHERE plan_id = $1 AND seq > $2 AND seq <= $3 AND type = ANY ($4) ORDER BY seq`,
		u.PlanID, u.FromSeq, u.ToSeq, []string{string(wire.MilestoneCreated), string(wire.MilestoneUpdated)})
	if err != nil {
		return fault.While("reading what the import did to milestones", err)
	}
	for _, r := range events {
		var did wire.MilestoneEvent
		_ = json.Unmarshal(r.Event.V.Data, &did) // it was checked before it was stored
		switch row := u.milestones.ByID(did.ID); {
		case row.ID == "", row.Deleted:
		case r.Event.V.Type == wire.MilestoneCreated:
			err = u.deleteIfEmpty(row)
		case did.Was != nil && !u.MadePlan: // the others are an export's history
			err = u.restoreDates(row, did)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u *undoing) deleteIfEmpty(row store.MilestoneRow) error {
	// The import's own cards are archived by now, and any other that is archived was put there by someone.
	inUse, err := u.tx.Find(new(bool), `
		SELECT true FROM tasks WHERE milestone_id = $1 AND NOT (archived AND number > $2 AND number <= $3) LIMIT 1`, row.ID, u.FromNumber, u.ToNumber)
	if err != nil {
		return fault.While("looking for a milestone's tasks", err)
	}
	if inUse {
		u.warn("the milestone %s stays, since it has cards", say.Quote(row.Name))
		return nil
	}
	return milestones.Delete(u.tx, row)
}

func (u *undoing) restoreDates(row store.MilestoneRow, did wire.MilestoneEvent) error {
	if now := board.MilestoneFields(row.Milestone()); now.Start != did.Start || now.Due != did.Due {
		u.warn("the dates of the milestone %s have been changed since, and stay", say.Quote(row.Name))
		return nil
	}
	// A date that the import changed was its own base.
	if did.Was.Start != did.Start {
		row.FileStart, _ = board.CleanDate("start", did.Was.Start)
	}
	if did.Was.Due != did.Due {
		row.FileDue, _ = board.CleanDate("due", did.Was.Due)
	}
	return milestones.Edit(u.tx, nil, &row, wire.MilestonePatch{Start: wire.Set(did.Was.Start), Due: wire.Set(did.Was.Due)})
}
