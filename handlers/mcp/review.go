package mcp

import (
	"context"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) reviewTools() {
	add(d, tool{
		name: "kanban_review", to: members,
		about: "Approve a task in review, send it back, or unblock one. Read kanban_show and kanban_diff first. " +
			"Never your own work, and only if the plan lets agents approve.",
		args: listing{
			required: []string{"task_id", "action"},
			choices:  map[string][]string{"action": reviewActions},
		},
	}, d.review)

	add(d, tool{
		name: "kanban_diff", to: viewers, reads: true,
		about: "Read what a task's work changes: its files, then each line after its old and new number.",
	}, d.diff)

	add(d, tool{
		name: "kanban_reply", to: workers,
		about: "Answer a thread on a line, or resolve it. kanban_show lists them, with part threads.",
		args:  listing{required: []string{"thread_id"}},
	}, d.reply)
}

var reviewActions = []string{"approve", "request_changes", "unblock", "take_branch"}

type reviewArgs struct {
	inTask
	Action   string             `json:"action"`
	Comment  string             `json:"comment" doc:"To request changes, give this or comments."`
	Comments []wire.LineComment `json:"comments"`
	Commit   string             `json:"commit" doc:"The one you reviewed."`
}

func (d *door) review(ctx context.Context, by auth.Actor, in reviewArgs) (wire.Task, error) {
	task, err := d.task(ctx, by, in.inTask)
	if err != nil {
		return task, err
	}
	verdict := wire.ReviewComment{Commit: in.Commit, Comment: in.Comment, Comments: in.Comments}
	switch ref := (tasks.Ref{ID: task.ID}); {
	case in.Action == "approve":
		return d.app.Tasks.Approve(ctx, by, ref, verdict)
	case in.Action == "request_changes":
		return d.app.Tasks.RequestChanges(ctx, by, ref, verdict)
	case len(in.Comments) > 0:
		return task, fault.Invalid("comments", "invalid_value", "go only with approve or request_changes; leave them out")
	case in.Action == "take_branch":
		return d.app.Tasks.TakeBranch(ctx, by, ref)
	case in.Action == "unblock":
		return d.app.Tasks.Unblock(ctx, by, ref, wire.Reason{Reason: in.Comment})
	}
	return task, fault.Invalid("action", "invalid_value", "must be one of %s", strings.Join(reviewActions, ", "))
}

// pageOfThreads returns as many of a task's threads as fit, and one at least.
func (d *door) pageOfThreads(ctx context.Context, by auth.Actor, taskID, cursor string) (wire.List[wire.Thread], error) {
	all, err := d.app.Review.Threads(ctx, by, taskID, wire.ThreadQuery{})
	if err != nil {
		return all, err
	}
	var from int
	if _, err := pager.Read(wire.Paging{Cursor: cursor}, &from); err != nil {
		return all, err
	}
	if from < 0 || from > len(all.Items) {
		return all, pager.BadCursor()
	}
	rest, room := all.Items[from:], maxPageBytes
	for i, thread := range rest {
		if room -= sizeOf(thread); room < 0 && i > 0 {
			return wire.List[wire.Thread]{Items: rest[:i], Next: pager.Cursor(from + i)}, nil
		}
	}
	return wire.List[wire.Thread]{Items: rest}, nil
}

type replyArgs struct {
	ThreadID string `json:"thread_id"`
	Body     string `json:"body"`
	Resolved *bool  `json:"resolved" doc:"Give it alone."`
}

func (d *door) reply(ctx context.Context, by auth.Actor, in replyArgs) (any, error) {
	switch {
	case in.Resolved == nil:
		return d.app.Review.Reply(ctx, by, in.ThreadID, wire.NewReply{Body: in.Body})
	case in.Body != "":
		return nil, fault.Invalid("resolved", "invalid_value", "cannot go with a body; make two calls")
	}
	return d.app.Review.Resolve(ctx, by, in.ThreadID, wire.ThreadPatch{Resolved: wire.Set(*in.Resolved)})
}
