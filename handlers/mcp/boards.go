package mcp

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/wire"
)

// maxItems is about as many tasks in brief as fit a page.
const maxItems = 50

type filter struct {
	inPlan
	Status    string        `json:"status" doc:"A column's name."`
	State     wire.State    `json:"state"`
	Assignee  string        `json:"assignee"`
	Label     string        `json:"label"`
	Milestone string        `json:"milestone"`
	ParentID  string        `json:"parent_id" doc:"Only its subtasks."`
	Q         string        `json:"q" doc:"Text in the title or description."`
	Archived  wire.Archived `json:"archived"`
	Limit     int           `json:"limit"`
}

func (f filter) wire() wire.TaskFilter {
	return wire.TaskFilter{Status: f.Status, State: f.State, Assignee: f.Assignee, Label: f.Label, Milestone: f.Milestone, ParentID: f.ParentID, Q: f.Q, Archived: f.Archived}
}

func (f filter) limit() int { return min(cmp.Or(f.Limit, maxItems), maxItems) }

type paged struct {
	Cursor string `json:"cursor" doc:"The last page's next."`
}

func (d *door) boardTools() {
	add(d, tool{
		name: "kanban_plans", to: viewers, reads: true,
		about: "List the plans (kanban boards) that you can see. Then call kanban_board or kanban_claim.",
	}, d.plans)

	add(d, tool{
		name: "kanban_create_plan", to: planMakers,
		about: "Make a new plan (a kanban board). Then add its tasks with kanban_create.",
		args: listing{
			required: []string{"name"},
			unlisted: append(fieldsOf[wire.WorkflowFields](), "private", "calendar"),
			choices:  map[string][]string{"template": {"default", "agents"}},
		},
	}, d.app.Plans.Create)

	add(d, tool{
		name: "kanban_board", to: viewers, reads: true,
		about: "See a plan's columns, each with its count and first tasks. For the rest of a column, pass its `next` to kanban_list as cursor.",
		args:  listing{unlisted: []string{"parent_id", "archived", "milestone"}},
	}, d.board)

	type listArgs struct {
		filter
		paged
	}
	add(d, tool{
		name: "kanban_list", to: viewers, reads: true,
		about: "Find a plan's tasks. A long list is `brief`: kanban_show gives a whole task. Keep the same filters with a cursor.",
		args:  listing{unlisted: []string{"milestone"}},
	}, func(ctx context.Context, by auth.Actor, in listArgs) (taskPage, error) {
		planID, err := d.plan(ctx, by, in.inPlan)
		if err := cmp.Or(err, d.resolve(ctx, by, in.inPlan, "parent_id", &in.ParentID)); err != nil {
			return taskPage{}, err
		}
		return page(in.limit(), maxPageBytes, func(limit int) (taskPage, error) {
			list, err := d.app.Queries.List(ctx, by, planID, in.wire(), wire.Paging{Limit: limit, Cursor: in.Cursor})
			return taskPageOf(list), err
		})
	})

	add(d, tool{
		name: "kanban_wait", to: viewers, reads: true,
		about: "Wait for a plan to change, instead of polling. It returns the events after `since`, or none if the time runs out. " +
			"Pass its `seq` as since next time. To wait for work, use kanban_claim.",
	}, d.wait)
}

func (d *door) plans(ctx context.Context, by auth.Actor, in paged) (wire.List[wire.Plan], error) {
	return page(maxItems, maxResultBytes, func(limit int) (wire.List[wire.Plan], error) {
		list, err := d.app.Plans.List(ctx, by, wire.ArchivedNo, wire.Paging{Limit: limit, Cursor: in.Cursor})
		for i, plan := range list.Items {
			list.Items[i] = briefPlan(plan)
		}
		return list, err
	})
}

func (d *door) board(ctx context.Context, by auth.Actor, in filter) (boardPage, error) {
	planID, err := d.plan(ctx, by, in.inPlan)
	if err != nil {
		return boardPage{}, err
	}
	return page(in.limit(), maxPageBytes, func(limit int) (boardPage, error) {
		snapshot, err := d.app.Queries.FilteredBoard(ctx, by, planID, in.wire(), limit)
		return boardPageOf(snapshot), err
	})
}

type waitArgs struct {
	inPlan
	Since wire.Optional[int64]   `json:"since,omitzero" doc:"The \"seq\" of a board or of the last wait; now by default."`
	WaitS wire.Optional[float64] `json:"wait_s,omitzero" doc:"30 by default, 50 at most."`
}

type news struct {
	Seq int64 `json:"seq"`
	wire.List[json.RawMessage]
}

func (d *door) wait(ctx context.Context, by auth.Actor, in waitArgs) (news, error) {
	const defaultWaitS = 30
	wait, err := waitFor(in.WaitS.Or(defaultWaitS))
	if err != nil {
		return news{}, err
	}
	planID, err := d.plan(ctx, by, in.inPlan)
	if err != nil {
		return news{}, err
	}
	plan, err := d.app.Plans.Get(ctx, by, planID)
	if err != nil {
		return news{}, err
	}
	ctx, release := d.gate.Hold(ctx, by)
	defer release()
	since := in.Since.Or(plan.Seq)
	return page(maxItems, maxResultBytes, func(limit int) (news, error) {
		events, err := d.app.Feed.Read(ctx, by, planID, feed.Position{Since: wire.Set(since)}, wire.Paging{Limit: limit}, wait)
		events.Next, wait = "", 0
		return news{since + int64(len(events.Items)), events}, err
	})
}
