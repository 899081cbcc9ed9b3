package a2e

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

// The protocol has no pages, so a reply holds everything or is refused.
const (
	maxReplyBytes = 32 << 20
	maxPlans      = 10_000
)

type planEntry struct {
	PlanID  string   `json:"plan_id"`
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
}

func planEntryOf(plan wire.Plan) planEntry {
	return planEntry{plan.ID, plan.Name, ownColumns(plan.Columns)}
}

func ownColumns(columns []wire.Column) []string {
	names := []string{}
	for _, column := range columns {
		if !column.Implicit {
			names = append(names, column.Name)
		}
	}
	return names
}

type planList struct {
	Plans []planEntry `json:"plans"`
}

func (d *door) listPlans(ctx context.Context, by auth.Actor, _ struct{}) (planList, error) {
	list := planList{[]planEntry{}}
	for paging := (wire.Paging{Limit: pager.MaxItems}); len(list.Plans) < maxPlans; {
		page, err := d.app.Plans.List(ctx, by, wire.ArchivedNo, paging)
		for _, plan := range page.Items {
			list.Plans = append(list.Plans, planEntryOf(plan))
		}
		if paging.Cursor = page.Next; paging.Cursor == "" {
			return list, err
		}
	}
	return list, fault.TooLarge("too_large", "there are over %d plans; name one by its plan_id, or use a token that is confined to it", maxPlans)
}

type selection struct {
	PlanID string `json:"plan_id"`
	Status string `json:"status"`
}

// outlines reads one plan, or every plan. An unknown one reads as none.
func (d *door) outlines(ctx context.Context, by auth.Actor, in selection) (all []queries.Outline, err error) {
	wanted := planList{[]planEntry{{PlanID: in.PlanID}}}
	if in.PlanID == "" {
		if wanted, err = d.listPlans(ctx, by, struct{}{}); err != nil {
			return nil, err
		}
	}
	room := maxReplyBytes
	for _, plan := range wanted.Plans {
		outline, err := d.app.Queries.Outline(ctx, by, plan.PlanID, in.Status, room)
		if fault.Is(err, fault.KindNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		for _, line := range outline.Lines {
			room -= line.Size()
		}
		if outline.Partial || room < 0 {
			return nil, fault.TooLarge("too_large", "the reply would be over %d MB; list tasks with a plan_id and a status", maxReplyBytes>>20)
		}
		all = append(all, outline)
	}
	return all, nil
}

type taskEntry struct {
	TaskID   string `json:"task_id"`
	Title    string `json:"title"`
	Status   string `json:"status"`
	Assignee string `json:"assignee"`
	PlanID   string `json:"plan_id"`
}

func taskEntryOf(planID string, line queries.Line) taskEntry {
	return taskEntry{line.ID, line.Title, line.Status, line.Assignee, planID}
}

type taskList struct {
	Tasks []taskEntry `json:"tasks"`
}

func (d *door) listTasks(ctx context.Context, by auth.Actor, in selection) (taskList, error) {
	outlines, err := d.outlines(ctx, by, in)
	list := taskList{[]taskEntry{}}
	for _, outline := range outlines {
		slices.SortFunc(outline.Lines, func(a, b queries.Line) int { return cmp.Compare(a.Number, b.Number) })
		for _, line := range outline.Lines {
			list.Tasks = append(list.Tasks, taskEntryOf(outline.Plan.ID, line))
		}
	}
	return list, err
}

type boardList struct {
	Boards []boardEntry `json:"boards"`
}

type boardEntry struct {
	planEntry
	Tasks byColumn `json:"tasks"`
}

func (d *door) boards(ctx context.Context, by auth.Actor, in selection) (boardList, error) {
	outlines, err := d.outlines(ctx, by, selection{PlanID: in.PlanID})
	list := boardList{[]boardEntry{}}
	for _, outline := range outlines {
		list.Boards = append(list.Boards, boardEntry{planEntryOf(outline.Plan.Wire()), byColumn(outline)})
	}
	return list, err
}

// byColumn is a JSON object whose keys come in the order of the columns, with the implicit ones last.
type byColumn queries.Outline

func (b byColumn) MarshalJSON() ([]byte, error) {
	entries := map[string][]taskEntry{}
	for _, line := range b.Lines {
		entries[line.ColumnID] = append(entries[line.ColumnID], taskEntryOf(b.Plan.ID, line))
	}
	var own, implicit [][]byte
	for _, column := range b.Plan.Columns {
		name, _ := wire.Encode(column.Name) // both hold only text
		list, _ := wire.Encode(append([]taskEntry{}, entries[column.ID]...))
		if member := fmt.Appendf(nil, "%s:%s", name, list); column.Implicit {
			implicit = append(implicit, member)
		} else {
			own = append(own, member)
		}
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(append(own, implicit...), []byte(","))), nil
}
