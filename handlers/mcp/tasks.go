package mcp

import (
	"context"
	"reflect"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) taskTools() {
	add(d, tool{
		name: "kanban_show", to: viewers, reads: true,
		about: "Read a task, its latest comments, its last run, and why it waits. Read what `cut` names in full with `part`.",
		args:  listing{choices: map[string][]string{"part": parts}},
	}, d.show)

	type createArgs struct {
		inPlan
		wire.NewTask
	}
	add(d, tool{
		name: "kanban_create", to: workers,
		about: "Add a task. To queue it, set status to a ready column such as todo. " +
			"Inside a run, leave status out: the task is queued as a follow-up.",
		args: listing{
			required:    []string{"title"},
			unlisted:    []string{"reviewer", "milestone_id"},
			undescribed: []string{"budget_usd"},
			notes: map[string]string{
				"deps":         "Tasks that must be done first.",
				"due":          "YYYY-MM-DD.",
				"capabilities": "What an agent needs to claim it.",
				"planning":     "Its agent only writes a plan.",
				"workspace":    "People and admins only, as are all that follow.",
			},
		},
	}, func(ctx context.Context, by auth.Actor, in createArgs) (wire.Task, error) {
		planID, err := d.plan(ctx, by, in.inPlan)
		if err == nil {
			err = d.resolveLinks(ctx, by, planID, &in.TaskFields)
		}
		if err != nil {
			return wire.Task{}, err
		}
		return d.app.Tasks.Create(ctx, by, planID, in.NewTask)
	})

	add(d, tool{
		name: "kanban_update", to: members, overwrites: true,
		about: "Edit, move or archive a task, with the fields of kanban_create. Absent ones stay, a list is replaced whole, and an empty value clears. " +
			"To finish a claimed task, use kanban_complete.",
		args: listing{
			required:    []string{"task_id"},
			unlisted:    []string{"was", "reviewer", "milestone_id"},
			undescribed: fieldsOf[wire.TaskFields](),
			notes:       map[string]string{"status": "The column to move it to."},
		},
	}, d.update)

	type commentArgs struct {
		inTask
		wire.NewComment
	}
	add(d, tool{
		name: "kanban_comment", to: workers,
		about: "Comment on a task, for people and for its next attempt. If you need an answer to go on, use kanban_block.",
		args:  listing{required: []string{"body"}, unlisted: []string{"interrupt"}},
	}, func(ctx context.Context, by auth.Actor, in commentArgs) (wire.Comment, error) {
		task, err := d.task(ctx, by, in.inTask)
		if err != nil {
			return wire.Comment{}, err
		}
		return d.app.Tasks.Comment(ctx, by, tasks.Ref{ID: task.ID}, in.NewComment)
	})
}

type updateArgs struct {
	inTask
	wire.TaskPatch
	Archived *bool `json:"archived" doc:"Give it alone."`
	Version  int64 `json:"version" doc:"Refuse if the task is no longer at this version."`
}

func (d *door) update(ctx context.Context, by auth.Actor, in updateArgs) (wire.Task, error) {
	task, err := d.task(ctx, by, in.inTask)
	if err != nil {
		return task, err
	}
	ref := tasks.Ref{ID: task.ID}
	if in.Version != 0 {
		ref.Versions = []int64{in.Version}
	}
	switch edits := !reflect.ValueOf(in.TaskFields).IsZero(); {
	case in.Archived == nil, edits && *in.Archived == task.Archived:
		if err := d.resolveLinks(ctx, by, task.PlanID, &in.TaskFields); err != nil {
			return task, err
		}
		return d.app.Tasks.Update(ctx, by, ref, in.TaskPatch)
	case edits:
		return task, fault.Invalid("archived", "invalid_value", "cannot change with other fields; make two calls")
	case *in.Archived:
		return d.app.Tasks.Archive(ctx, by, ref)
	default:
		return d.app.Tasks.Restore(ctx, by, ref)
	}
}
