package queries

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// MaxLanes is how many swimlanes a board shows, besides that of the cards with no value.
const MaxLanes = 50

// laneKeys holds board.Lanes.Key as SQL, for the task t.
var laneKeys = map[board.Lanes]string{
	board.ByAssignee: `t.assignee`, board.ByLabel: `coalesce(t.labels[1], '')`, board.ByPriority: `t.priority::text`, board.ByParent: `coalesce(t.parent_id, '')`,
	board.ByMilestone: `coalesce(t.milestone_id, '')`,
}

// cellRow is a cell's size, and its first tasks.
type cellRow struct {
	Cell
	Size  int            `db:"size"`
	First pq.StringArray `db:"first"`
}

// readLanes finds the lanes among all the cards that pass the filter, so its cost grows with the plan.
func (v *View) readLanes(ctx context.Context, q db.Querier, filter wire.TaskFilter, lanes board.Lanes, depth Depth) error {
	where, err := conditionsOf(filter)
	if err != nil {
		return err
	}
	where.add(`t.plan_id = ?`, v.Plan.ID)
	var cells []cellRow
	err = q.Select(ctx, &cells, fmt.Sprintf(`
		SELECT t.column_id, %s AS lane, count(*) AS size, (array_agg(t.id ORDER BY t.rank, t.number))[1:%d] AS first
		FROM tasks t WHERE %s
		GROUP BY 1, 2`, laneKeys[lanes], pager.MaxItems, where.sql()), where.args...)
	if err != nil {
		return fault.While("finding the lanes", err)
	}
	favoured := map[string]int{}
	if lanes == board.ByMilestone { // or years of closed sprints would crowd out the one that has just begun
		milestones, err := store.Milestones(q.With(ctx), v.Plan.ID)
		if err != nil {
			return err
		}
		for _, open := range milestones.Open() {
			favoured[open.ID] = 1
		}
	}
	cells, v.LanesLeftOut = fullestLanes(cells, lanes.Key(wire.Task{}), favoured)
	var ids []string
	for _, cell := range cells {
		ids = append(ids, cell.First[:min(len(cell.First), depth.of(cell.Cell))]...)
	}
	var rows []cardRow
	if err := q.Select(ctx, &rows, `SELECT `+cardFields+` FROM tasks t WHERE t.id = ANY ($1) ORDER BY t.rank, t.number`, ids); err != nil {
		return fault.While("reading the lanes' cards", err)
	}
	byCell := map[Cell][]cardRow{}
	for _, r := range rows {
		cell := Cell{r.ColumnID, lanes.Key(r.Task())}
		byCell[cell] = append(byCell[cell], r)
	}
	for _, cell := range cells {
		page := byCell[cell.Cell]
		v.Cells[cell.Cell] = pager.ListOf(page, cell.Size > len(page), cardRow.card, cardRow.position)
	}
	return nil
}

// fullestLanes keeps the cells of the blank lane and of MaxLanes others, the favoured ones first, and counts the lanes that it drops.
func fullestLanes(cells []cellRow, blank string, favoured map[string]int) (kept []cellRow, leftOut int) {
	sizes := map[string]int{}
	for _, cell := range cells {
		sizes[cell.Lane] += cell.Size
	}
	delete(sizes, blank)
	keys := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(favoured[b]-favoured[a], sizes[b]-sizes[a], cmp.Compare(a, b)) })
	shown := keys[:min(len(keys), MaxLanes)]
	kept = slices.DeleteFunc(cells, func(cell cellRow) bool { return cell.Lane != blank && !slices.Contains(shown, cell.Lane) })
	return kept, len(keys) - len(shown)
}
