package imports

import (
	"cmp"
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/milestones"
	"github.com/planboard-dev/planboard/internal/portability/formats"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/threeway"
	"github.com/planboard-dev/planboard/wire"
)

// fileMilestones is what has become of the milestones that a file names.
type fileMilestones struct {
	// ids holds the id of each in the plan.
	ids map[*formats.Milestone]*string
	// rows are the plan's, with those that the import has added, and live are those of them that are not deleted.
	rows store.MilestoneRows
	live board.Milestones
	// added has the names of the new ones.
	added []string
	// over are the new ones that are to be closed, once they have their cards.
	over []store.MilestoneRow
}

// mergeMilestones finds each of the file's milestones in the plan, or adds it. A whole export has them among its records.
func (a *applying) mergeMilestones() (err error) {
	found := &a.milestones
	found.ids = map[*formats.Milestone]*string{}
	if a.whole {
		for _, m := range a.Milestones {
			found.ids[m], found.added = a.renamer.Ref(&m.ID), append(found.added, m.Name)
		}
		return nil
	}
	if found.rows, err = store.AllMilestones(a.tx, a.tx.Plan.ID); err != nil {
		return err
	}
	found.live = found.rows.Live()
	matches := matchMilestones(a.Milestones, found.rows)
	wanted := a.newlyWanted(matches)
	for _, m := range a.Milestones {
		switch row, known := matches[m]; {
		case known && !row.Deleted:
			found.ids[m], err = &row.ID, a.mergeDates(m, row)
		case known && !wanted[m]: // it was deleted on the board, and the file says nothing new of it
			found.ids[m] = &row.ID
		default:
			err = a.addMilestone(m, row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// matchMilestones finds the row of each of a file's milestones: by its id, its name, or a name that it had. One that is
// deleted comes last.
func matchMilestones(named []*formats.Milestone, rows store.MilestoneRows) map[*formats.Milestone]store.MilestoneRow {
	byID, byName := map[string]*formats.Milestone{}, map[string]*formats.Milestone{}
	for _, m := range named {
		byID[m.ID], byName[board.Fold(m.Name)] = m, m
	}
	matches, taken := map[*formats.Milestone]store.MilestoneRow{}, map[string]bool{}
	match := func(m *formats.Milestone, row store.MilestoneRow) {
		if _, matched := matches[m]; m != nil && !matched && !taken[row.ID] {
			matches[m], taken[row.ID] = row, true
		}
	}
	for _, deleted := range []bool{false, true} {
		some := slices.DeleteFunc(slices.Clone(rows), func(row store.MilestoneRow) bool { return row.Deleted != deleted })
		for _, row := range some {
			match(byID[row.ID], row)
		}
		for _, row := range some {
			match(byName[row.Folded], row)
		}
		for _, row := range some {
			for _, name := range row.FormerNames {
				match(byName[board.Fold(name)], row)
			}
		}
	}
	return matches
}

// newlyWanted returns the milestones in which the file has a card that it did not have there before.
func (a *applying) newlyWanted(matches map[*formats.Milestone]store.MilestoneRow) map[*formats.Milestone]bool {
	wanted := map[*formats.Milestone]bool{}
	for i, c := range a.Cards {
		if task := a.matches[i]; task == nil || task.memo.hashes.of(proposal.Milestone) != proposal.Digest(matches[c.Milestone].ID) {
			wanted[c.Milestone] = true
		}
	}
	return wanted
}

// addMilestone takes the place of a deleted one, if that is given, since memos have its id.
func (a *applying) addMilestone(m *formats.Milestone, deleted store.MilestoneRow) error {
	found := &a.milestones
	row, err := milestones.Draft(a.tx, found.rows, m.NewMilestone)
	if err != nil {
		return fault.Invalid("file", fault.From(err).Code, "has the milestone %s, which cannot be added: %s", say.Quote(m.Name), fault.From(err).Message())
	}
	row.ID, row.FileStart, row.FileDue = cmp.Or(deleted.ID, row.ID), row.Start, row.Due
	found.ids[m], found.rows, found.live = &row.ID, append(found.rows, row), append(found.live, row.Milestone())
	found.added = append(found.added, row.Name)
	if m.Over(a.tx.Now) {
		found.over = append(found.over, row)
	}
	return milestones.Save(a.tx, row, wire.MilestoneCreated)
}

// mergeDates passes on the dates that the file has changed. It never clears one.
func (a *applying) mergeDates(m *formats.Milestone, row store.MilestoneRow) error {
	var patch wire.MilestonePatch
	merge := func(words string, base **string, ours *string, theirs string) wire.Optional[string] {
		if theirs == "" || theirs == orEmpty(*base) {
			return wire.Optional[string]{}
		}
		merged, clash := threeway.ValueFunc(orEmpty(*base), orEmpty(ours), theirs, func(x, y string) bool { return x == y })
		if clash != nil {
			a.warnings.Add("the %s of the milestone %s is %s on the board, and %s in the file; that is a clash, so the board's stays",
				words, say.Quote(row.Name), cmp.Or(orEmpty(ours), "empty"), theirs)
			return wire.Optional[string]{}
		}
		*base = &theirs
		return wire.Set(merged)
	}
	patch.Start = merge("start", &row.FileStart, row.Start, m.Start)
	patch.Due = merge("due date", &row.FileDue, row.Due, m.Due)
	if patch == (wire.MilestonePatch{}) {
		return nil
	}
	err := milestones.Edit(a.tx, a.milestones.live, &row, patch)
	if fault.Is(err, fault.KindInvalid) {
		a.warnings.Add("the milestone %s would start after it is due, so its dates stay", say.Quote(row.Name))
		return nil
	}
	if err != nil {
		return err
	}
	return store.SaveMilestone(a.tx, row) // for its bases, even if the board had the file's dates already
}

func orEmpty(text *string) string { return *cmp.Or(text, new("")) }

// closeMilestones closes the new milestones that are history, unless the board has one of their cards unfinished.
func (a *applying) closeMilestones() error {
	for _, row := range a.milestones.over {
		unfinished, err := a.tx.Find(new(bool), `SELECT true FROM tasks WHERE milestone_id = $1 AND state <> 'done' AND NOT archived LIMIT 1`, row.ID)
		if err == nil && !unfinished {
			err = milestones.Close(a.tx, &row, nil)
		}
		if err != nil {
			return fault.While("closing the milestones that are over", err)
		}
	}
	return nil
}
