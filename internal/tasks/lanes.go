package tasks

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// MaxLanes is how many swimlanes a board shows, besides that of the cards with no value.
const MaxLanes = 50

// Lanes is the field that splits a board into swimlanes, or "" for none.
type Lanes string

// The fields that swimlanes can be by.
const (
	ByAssignee Lanes = "assignee"
	ByLabel    Lanes = "label"
	ByPriority Lanes = "priority"
	ByParent   Lanes = "parent"
)

// LaneFields lists them.
var LaneFields = []Lanes{ByAssignee, ByLabel, ByPriority, ByParent}

// Key names the lane of a task. One with several labels lies in the lane of its first.
func (l Lanes) Key(task wire.Task) string {
	switch {
	case l == ByAssignee:
		return task.Assignee
	case l == ByLabel && len(task.Labels) > 0:
		return task.Labels[0]
	case l == ByPriority:
		return strconv.Itoa(task.Priority)
	case l == ByParent && task.ParentID != nil:
		return *task.ParentID
	}
	return ""
}

// laneKeys holds Key as SQL, for the task t.
var laneKeys = map[Lanes]string{
	ByAssignee: `t.assignee`, ByLabel: `coalesce(t.labels[1], '')`, ByPriority: `t.priority::text`, ByParent: `coalesce(t.parent_id, '')`,
}

// into returns the edit that gives a task a key. A label's lane takes the place of its first label.
func (l Lanes) into(task wire.Task, key string) (fields wire.TaskFields, err error) {
	value := wire.Optional[string]{Value: key, Given: true, Null: key == ""}
	switch l {
	case ByAssignee:
		fields.Assignee = value
	case ByParent:
		fields.ParentID = value
	case ByPriority:
		priority, err := strconv.Atoi(key)
		if err != nil {
			return fields, fault.Invalid("lane", "invalid_value", "must be a whole number")
		}
		fields.Priority = wire.Set(priority)
	case ByLabel:
		if fields.Labels.Given = true; key != "" {
			fields.Labels.Value = append([]string{key}, task.Labels[min(1, len(task.Labels)):]...)
		}
	}
	return fields, nil
}

// MoveIntoLane is a Move that also changes the field which the lanes are by. It is one change, so it is refused
// and undone as a whole.
func (s *Service) MoveIntoLane(ctx context.Context, by auth.Actor, ref Ref, to wire.Move, lanes Lanes, key string) (wire.Task, error) {
	return s.change(ctx, by, ref, func(tx *journal.Tx, task *wire.Task) error {
		dest, err := move{ref.ID, to}.destination(tx.Plan.Columns)
		if err != nil {
			return err
		}
		fields, err := lanes.into(*task, key)
		if err != nil {
			return err
		}
		if err := update(tx, task, fields); err != nil {
			return err
		}
		found, err := look(tx, dest)
		if err != nil {
			return err
		}
		if err := dest.check(found); err != nil || found.AdjacentID == task.ID {
			return err
		}
		return land(tx, task, dest.gap(found))
	})
}

// cellRow is a cell's size, and its first tasks.
type cellRow struct {
	Cell
	Size  int            `db:"size"`
	First pq.StringArray `db:"first"`
}

// readLanes finds the lanes among all the cards that pass the filter, so its cost grows with the plan.
func (v *View) readLanes(ctx context.Context, q db.Querier, filter wire.TaskFilter, lanes Lanes, depth Depth) error {
	where, err := conditionsOf(filter)
	if err != nil {
		return err
	}
	where.add(`t.plan_id = ? AND t.number > 0`, v.Plan.ID)
	var cells []cellRow
	err = q.Select(ctx, &cells, fmt.Sprintf(`
		SELECT t.column_id, %s AS lane, count(*) AS size, (array_agg(t.id ORDER BY t.rank, t.number))[1:%d] AS first
		FROM tasks t WHERE %s
		GROUP BY 1, 2`, laneKeys[lanes], pager.MaxItems, where.sql()), where.args...)
	if err != nil {
		return err
	}
	cells, v.LanesLeftOut = fullestLanes(cells, lanes.Key(wire.Task{}))
	var ids []string
	for _, cell := range cells {
		ids = append(ids, cell.First[:min(len(cell.First), depth.of(cell.Cell))]...)
	}
	var rows []cardRow
	if err := q.Select(ctx, &rows, `SELECT `+cardFields+` FROM tasks t WHERE t.id = ANY ($1) ORDER BY t.rank, t.number`, ids); err != nil {
		return err
	}
	byCell := map[Cell][]cardRow{}
	for _, r := range rows {
		cell := Cell{r.ColumnID, lanes.Key(r.task())}
		byCell[cell] = append(byCell[cell], r)
	}
	for _, cell := range cells {
		page := byCell[cell.Cell]
		v.Cells[cell.Cell] = pager.ListOf(page, cell.Size > len(page), cardRow.card, cardRow.position)
	}
	return nil
}

// fullestLanes keeps the cells of the blank lane and of MaxLanes others, and counts the lanes that it drops.
func fullestLanes(cells []cellRow, blank string) (kept []cellRow, leftOut int) {
	sizes := map[string]int{}
	for _, cell := range cells {
		sizes[cell.Lane] += cell.Size
	}
	delete(sizes, blank)
	keys := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) })
	shown := keys[:min(len(keys), MaxLanes)]
	kept = slices.DeleteFunc(cells, func(cell cellRow) bool { return cell.Lane != blank && !slices.Contains(shown, cell.Lane) })
	return kept, len(keys) - len(shown)
}
