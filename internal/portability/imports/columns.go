package imports

import (
	"slices"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/threeway"
	"github.com/planboard-dev/planboard/wire"
)

// recallLanes finds the columns of the lanes that the source has had before, whatever those are called now, and of
// the lanes that have a column's name.
func (a *applying) recallLanes() error {
	_, err := a.tx.Find(&a.record.OldLanes, `SELECT lanes FROM imported_lanes WHERE plan_id = $1 AND source = $2`, a.tx.Plan.ID, a.source)
	a.lanes = slices.Clone(a.record.OldLanes.V)
	for _, lane := range a.Lanes {
		refs := []string{a.LaneKeys[lane.Name], lane.Name}
		if at := a.earlierLane(lane.Name); at >= 0 {
			refs = slices.Insert(refs, 0, a.lanes[at].ColumnID)
		}
		for _, ref := range refs {
			if column, err := a.tx.Plan.Columns.Find("status", ref); err == nil {
				a.columns[lane.Name] = column
				break
			}
		}
	}
	return fault.While("reading the lanes of earlier files", err)
}

// earlierLane returns the index of a lane among those that the source has had, or -1.
func (a *applying) earlierLane(name string) int {
	key := a.LaneKeys[name]
	if at := slices.IndexFunc(a.lanes, func(lane planfile.Lane) bool { return key != "" && lane.Key == key }); at >= 0 {
		return at
	}
	return slices.IndexFunc(a.lanes, func(lane planfile.Lane) bool {
		return (key == "" || lane.Key == "") && board.Fold(lane.Name) == board.Fold(name)
	})
}

// mergeColumns gives a column to each lane that needs one, and passes on the lanes' new names.
func (a *applying) mergeColumns() error {
	plan := &a.tx.Plan
	old, lanes := plan.Columns, a.Summary()
	for _, lane := range lanes { // one that only says waiting or done goes to the plan's own column for that
		usual := slices.Contains([]string{"todo", "to do", "done"}, board.Fold(lane.Name))
		if column, found := old.FirstOf(lane.Kind); found && usual && a.columns[lane.Name].ID == "" {
			a.columns[lane.Name] = column
		}
	}
	for _, lane := range lanes {
		if err := a.mergeColumn(lane); err != nil {
			return err
		}
	}
	for name, column := range a.columns {
		a.columns[name], _ = plan.Columns.ByID(column.ID)
	}
	if slices.Equal(old, plan.Columns) {
		return nil
	}
	for _, column := range plan.Columns {
		if was, _ := old.ByID(column.ID); was.Name != column.Name {
			a.record.Columns.V = append(a.record.Columns.V, columnChange{ID: column.ID, OldName: was.Name, Name: column.Name})
		}
	}
	a.tx.Announce(wire.PlanUpdated)
	return tasks.FollowColumns(a.tx, old, plan.Columns[0])
}

func (a *applying) mergeColumn(lane wire.ImportedLane) error {
	column, at := a.columns[lane.Name], a.earlierLane(lane.Name)
	if column.ID == "" {
		if column, at = a.columnOfItsCards(lane); column.ID != "" && at < 0 {
			a.warnings.Add("the cards of %s were in the column %s, so it was taken for that column under another name", say.Quote(lane.Name), say.Quote(column.Name))
		}
	}
	alike, hasAlike := a.tx.Plan.Columns.FirstOf(lane.Kind)
	switch {
	case column.ID != "":
		a.columns[lane.Name] = column
		a.rememberLane(at, lane.Name, a.mergeName(at, lane.Name, column), column)
	case lane.Count == 0 && (hasAlike || lane.Archived == 0):
		a.columns[lane.Name] = alike
	default:
		return a.addColumn(lane)
	}
	return nil
}

// columnOfItsCards returns the column that a lane is under a new name, if any, and its index among the earlier lanes.
// Most of the lane's cards were in that column, most of that column's are in the lane, and no other lane has it.
func (a *applying) columnOfItsCards(lane wire.ImportedLane) (_ wire.Column, earlierLane int) {
	inLane, inFile, cards := map[uint32]int{}, map[uint32]int{}, 0
	for i, match := range a.matches {
		if match == nil || match.memo.hashes == nil {
			continue
		}
		was := match.memo.hashes.of(proposal.Column)
		if inFile[was]++; a.Cards[i].Status == lane.Name {
			inLane[was]++
			cards++
		}
	}
	spokenFor := map[string]bool{}
	for _, column := range a.columns {
		spokenFor[column.ID] = true
	}
	for _, column := range a.tx.Plan.Columns {
		digest := proposal.Digest(column.ID)
		at := slices.IndexFunc(a.lanes, func(lane planfile.Lane) bool { return lane.ColumnID == column.ID })
		switch shared := inLane[digest]; {
		case a.Exported, spokenFor[column.ID], 2*shared <= max(cards, inFile[digest]):
		case at >= 0 && a.lanes[at].Key != "": // its id says that it is another lane
		case a.ListsLanes() && (lane.Kind == wire.KindDone) == (column.Kind == wire.KindDone),
			lane.Kind == column.Kind && shared >= min(2, a.tx.Plan.Counts[column.ID]): // one card may just have a new status
			return column, at
		}
	}
	return wire.Column{}, -1
}

// mergeName renames a column if the file has renamed its lane. It returns the name that is the base from now on.
func (a *applying) mergeName(earlierLane int, name string, column wire.Column) string {
	if earlierLane < 0 {
		return name
	}
	base := a.lanes[earlierLane].Name
	merged, clash := threeway.ValueFunc(base, column.Name, name, func(x, y string) bool { return board.Fold(x) == board.Fold(y) })
	if clash == nil && merged == column.Name {
		return name
	}
	switch {
	case clash != nil:
		a.warnings.Add("the column that was %s is %s on the board, and %s in the file; that is a clash, so the board's name stays",
			say.Quote(base), say.Quote(column.Name), say.Quote(name))
	case renameColumn(a.tx, column.ID, name):
		a.warnings.Add("the column %s is renamed to %s, as in the file", say.Quote(column.Name), say.Quote(name))
		return name
	default:
		a.warnings.Add("the column %s is %s in the file, and keeps its name; renaming it takes an admin, and a name that is free", say.Quote(column.Name), say.Quote(name))
	}
	return base
}

// renameColumn reports whether the writer could do that.
func renameColumn(tx *journal.Tx, id, name string) bool {
	specs := tx.Plan.Columns.Specs()
	specs[slices.IndexFunc(specs, func(spec wire.ColumnSpec) bool { return spec.ID == id })].Name = name
	columns, err := tx.Plan.Columns.Arrange(specs)
	if err != nil || tx.By.Has(wire.RoleAdmin) != nil {
		return false
	}
	tx.Plan.Columns = columns
	return true
}

// addColumn adds a lane to the plan, before its done column.
func (a *applying) addColumn(lane wire.ImportedLane) (err error) {
	plan := &a.tx.Plan
	if a.tx.By.Has(wire.RoleAdmin) != nil {
		return fault.Forbidden("forbidden", "the file has cards in %s, a column that the plan lacks; ask an admin to add it, or to import the file", say.Quote(lane.Name))
	}
	at := slices.IndexFunc(plan.Columns, func(c wire.Column) bool { return c.Kind == wire.KindDone && lane.Kind != wire.KindDone })
	if at < 0 {
		at = len(plan.Columns)
	}
	if plan.Columns, err = plan.Columns.Arrange(slices.Insert(plan.Columns.Specs(), at, wire.ColumnSpec{Name: lane.Name, Kind: lane.Kind})); err != nil {
		return err
	}
	a.columns[lane.Name] = plan.Columns[at]
	a.rememberLane(a.earlierLane(lane.Name), lane.Name, lane.Name, plan.Columns[at])
	return nil
}

// rememberLane notes a lane's column, and the name from which its next is merged.
func (a *applying) rememberLane(earlierLane int, name, base string, column wire.Column) {
	lane := planfile.Lane{Key: a.LaneKeys[name], Name: base, ColumnID: column.ID}
	if earlierLane < 0 {
		a.lanes = append(a.lanes, lane)
	} else {
		a.lanes[earlierLane] = lane
	}
}

func storeLanes(tx *journal.Tx, source string, lanes []planfile.Lane) error {
	lanes = slices.DeleteFunc(slices.Clone(lanes), func(lane planfile.Lane) bool {
		_, exists := tx.Plan.Columns.ByID(lane.ColumnID)
		return !exists
	})
	return fault.While("storing the file's lanes", tx.Exec(`
		INSERT INTO imported_lanes (plan_id, source, lanes) VALUES ($1, $2, $3)
		ON CONFLICT (plan_id, source) DO UPDATE SET lanes = $3`, tx.Plan.ID, source, db.JSON[[]planfile.Lane]{V: lanes}))
}
