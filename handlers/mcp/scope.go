package mcp

import (
	"cmp"
	"context"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// inPlan, inTask and inRun say what a call is about. Each may be left out when the token leaves one choice.
type inPlan struct {
	PlanID string `json:"plan_id"`
}

type inTask struct {
	inPlan
	TaskID string `json:"task_id" doc:"An id, or such as \"#12\". Optional in a run."`
}

type inRun struct {
	inTask
	RunID string `json:"run_id" doc:"From kanban_claim. Optional in a run."`
}

// plan returns the id of the plan that a call is about.
func (d *door) plan(ctx context.Context, by auth.Actor, in inPlan) (string, error) {
	if id := cmp.Or(in.PlanID, by.PlanID); id != "" {
		return id, nil
	}
	const named = 10
	plans, err := d.app.Plans.List(ctx, by, wire.ArchivedNo, wire.Paging{Limit: named})
	switch {
	case err != nil:
		return "", err
	case len(plans.Items) == 0:
		return "", fault.Invalid("plan_id", "required", "there is no plan yet; make one with kanban_create_plan")
	case len(plans.Items) == 1:
		return plans.Items[0].ID, nil
	}
	var choices []string
	for _, plan := range plans.Items {
		choices = append(choices, plan.ID+" for "+say.Quote(plan.Name))
	}
	return "", fault.Invalid("plan_id", "required", "is required, since you see several plans; kanban_plans lists them, such as %s", strings.Join(choices, ", "))
}

// task returns the task that a call is about.
func (d *door) task(ctx context.Context, by auth.Actor, in inTask) (wire.Task, error) {
	ref := cmp.Or(in.TaskID, by.TaskID)
	if ref == "" {
		return wire.Task{}, fault.Invalid("task_id", "required", "is required; kanban_list finds tasks")
	}
	if err := d.resolve(ctx, by, in.inPlan, "task_id", &ref); err != nil {
		return wire.Task{}, err
	}
	task, err := d.app.Queries.Task(ctx, by, ref)
	if err == nil && in.PlanID != "" && in.PlanID != task.PlanID {
		return wire.Task{}, fault.NotFound("task")
	}
	return task, err
}

// resolve turns a task's number into its id. Anything else is left for the operation to judge.
func (d *door) resolve(ctx context.Context, by auth.Actor, in inPlan, field string, ref *string) error {
	if _, isNumber := input.ParseRef(*ref); !isNumber || ident.Valid(*ref) {
		return nil
	}
	planID, err := d.plan(ctx, by, in)
	if err == nil {
		*ref, err = d.app.Queries.Resolve(ctx, by, planID, field, *ref)
	}
	return err
}

// resolveLinks is resolve for the tasks that a task points at.
func (d *door) resolveLinks(ctx context.Context, by auth.Actor, planID string, fields *wire.TaskFields) error {
	for i := range min(len(fields.Deps.Value), board.MaxDeps) {
		if err := d.resolve(ctx, by, inPlan{planID}, "deps", &fields.Deps.Value[i]); err != nil {
			return err
		}
	}
	return d.resolve(ctx, by, inPlan{planID}, "parent_id", &fields.ParentID.Value)
}

// run returns the id of the run that a call is about. A task never stands in for it: after a lost lease,
// the task's run is someone else's.
func (in inRun) run(by auth.Actor) (string, error) {
	if id := cmp.Or(in.RunID, by.RunID); id != "" {
		return id, nil
	}
	return "", fault.Invalid("run_id", "required", "is required; pass the run.id that kanban_claim gave you")
}
