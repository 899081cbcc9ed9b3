package mcp

import (
	"context"
	"reflect"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

var fieldArgs = []argument{
	text("description", "Markdown."), text("assignee", ""), texts("deps", "Tasks that must be done first."),
	text("parent_id", "Makes it a subtask."), texts("labels", ""), text("due", "YYYY-MM-DD."), whole("priority", "Higher comes first."),
	number("effort", ""), texts("capabilities", "What an agent needs to claim it."), boolean("planning", "Its agent only writes a plan, for review."),
	texts("resources", ""), object("metadata", ""),
	text("workspace", "People and admins only, as are paths, check, needs_review and max_*."), texts("paths", ""), text("check", ""), boolean("needs_review", ""),
	whole("max_retries", ""), whole("max_runtime_s", ""),
}

func (d *door) taskTools() {
	add(d, tool{
		name: "kanban_show", to: viewers, reads: true,
		about: "Read a task, with its latest comments, its last run, and why it waits if it does. If `cut` names something, read that in full with `part`.",
		args:  []argument{taskArg, planArg, choice("part", "Read only this, as pages of text.", parts...), cursorArg},
	}, d.show)

	type createArgs struct {
		inPlan
		wire.NewTask
	}
	add(d, tool{
		name: "kanban_create", to: workers,
		about: "Add a task. Agents can claim it only from a ready column such as todo, so set status to queue it. " +
			"Inside a run, leave status out: the task is queued as a follow-up.",
		args: slices.Concat([]argument{planArg, text("title", "").required(), text("status", "A column's name; the first by default.")}, fieldArgs),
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
		about: "Edit, move or archive a task. Only the fields that you give change; a list is replaced whole, and an empty value clears. " +
			"To finish a task that you claimed, use kanban_complete instead.",
		args: slices.Concat([]argument{
			taskArg.required(), planArg, text("title", ""), text("status", "The column to move it to."),
			boolean("archived", "Give it alone."), whole("version", "Refuse if the task is no longer at this version."),
		}, fieldArgs),
	}, d.update)

	type commentArgs struct {
		inTask
		wire.NewComment
	}
	add(d, tool{
		name: "kanban_comment", to: workers, args: []argument{taskArg, planArg, text("body", "Markdown.").required()},
		about: "Comment on a task, for people and for its next attempt. If you need an answer to go on, use kanban_block.",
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
	Archived *bool `json:"archived"`
	Version  int64 `json:"version"`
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

func (d *door) reviewTools() {
	type reviewArgs struct {
		inTask
		Action  string `json:"action"`
		Comment string `json:"comment"`
	}
	add(d, tool{
		name: "kanban_review", to: members,
		about: "Approve a task that is in review, send it back with a comment, or unblock one. Read it with kanban_show first. " +
			"You cannot approve your own work, and agents review only where the plan allows it.",
		args: []argument{
			taskArg.required(), planArg, choice("action", "", "approve", "request_changes", "unblock").required(),
			text("comment", "Required to request changes."),
		},
	}, func(ctx context.Context, by auth.Actor, in reviewArgs) (wire.Task, error) {
		task, err := d.task(ctx, by, in.inTask)
		if err != nil {
			return task, err
		}
		switch ref := (tasks.Ref{ID: task.ID}); in.Action {
		case "approve":
			return d.app.Tasks.Approve(ctx, by, ref, wire.ReviewComment{Comment: in.Comment})
		case "request_changes":
			return d.app.Tasks.RequestChanges(ctx, by, ref, wire.ReviewComment{Comment: in.Comment})
		case "unblock":
			return d.app.Tasks.Unblock(ctx, by, ref, wire.Reason{Reason: in.Comment})
		}
		return task, fault.Invalid("action", "invalid_value", "must be approve, request_changes or unblock")
	})
}
