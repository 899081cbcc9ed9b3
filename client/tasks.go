package client

import (
	"context"
	"iter"
	"net/http"
	"strconv"

	"github.com/planboard-dev/planboard/wire"
)

// CreateTask adds a task, last in its column.
func (c *Client) CreateTask(ctx context.Context, planID string, task wire.NewTask, options ...WriteOption) (wire.Task, error) {
	return call[wire.Task](ctx, c, write(http.MethodPost, path("/plans/%s/tasks", planID), task, options...))
}

// CreateTasks adds up to 1,000 tasks, all or none.
func (c *Client) CreateTasks(ctx context.Context, planID string, batch wire.Batch, options ...WriteOption) ([]wire.Task, error) {
	made, err := call[wire.List[wire.Task]](ctx, c, write(http.MethodPost, path("/plans/%s/tasks/batch", planID), batch, options...))
	return made.Items, err
}

// Tasks lists the tasks of a plan that pass a filter.
func (c *Client) Tasks(ctx context.Context, planID string, filter wire.TaskFilter) iter.Seq2[wire.Task, error] {
	return pages[wire.Task](ctx, c, path("/plans/%s/tasks", planID), query(map[string]string{
		"status": filter.Status, "state": string(filter.State), "assignee": filter.Assignee, "label": filter.Label,
		"priority": filter.Priority, "due": filter.Due, "today": filter.Today, "sort": filter.Sort,
		"milestone": filter.Milestone, "parent_id": filter.ParentID, "q": filter.Q, "archived": string(filter.Archived),
	}))
}

// Task reads a task.
func (c *Client) Task(ctx context.Context, id string) (wire.Task, error) {
	return call[wire.Task](ctx, c, get(path("/tasks/%s", id), nil))
}

// TaskByNumber reads the task that has a number in a plan, even if it is archived.
func (c *Client) TaskByNumber(ctx context.Context, planID string, number int) (wire.Task, error) {
	name := "#" + strconv.Itoa(number)
	for task, err := range c.Tasks(ctx, planID, wire.TaskFilter{Q: name, Archived: wire.ArchivedAny}) {
		if err != nil || task.Number == number {
			return task, err
		}
	}
	return wire.Task{}, &wire.Problem{
		Title: "Not Found", Status: http.StatusNotFound, Code: "not_found", Detail: "the plan has no task " + name,
	}
}

// UpdateTask edits a task.
func (c *Client) UpdateTask(ctx context.Context, id string, patch wire.TaskPatch, options ...WriteOption) (wire.Task, error) {
	return call[wire.Task](ctx, c, write(http.MethodPatch, path("/tasks/%s", id), patch, options...))
}

// MergeTask is UpdateTask that keeps what others have changed since patch.Was, where the two edits do not clash.
func (c *Client) MergeTask(ctx context.Context, id string, patch wire.TaskPatch, options ...WriteOption) (wire.Task, error) {
	r := write(http.MethodPatch, path("/tasks/%s", id), patch, options...)
	r.query = query(map[string]string{"merge": "true"})
	return call[wire.Task](ctx, c, r)
}

// MoveTask places a task in a column.
func (c *Client) MoveTask(ctx context.Context, id string, move wire.Move, options ...WriteOption) (wire.Task, error) {
	return call[wire.Task](ctx, c, write(http.MethodPost, path("/tasks/%s/move", id), move, options...))
}

// ArchiveTask takes a task off the board, and ends any run that it has.
func (c *Client) ArchiveTask(ctx context.Context, id string, options ...WriteOption) (wire.Task, error) {
	return call[wire.Task](ctx, c, write(http.MethodDelete, path("/tasks/%s", id), nil, options...))
}

// RestoreTask brings back an archived task.
func (c *Client) RestoreTask(ctx context.Context, id string, options ...WriteOption) (wire.Task, error) {
	return call[wire.Task](ctx, c, write(http.MethodPost, path("/tasks/%s/restore", id), nil, options...))
}

// AddDep makes a task wait for another, whatever else it waits for.
func (c *Client) AddDep(ctx context.Context, id, depID string, options ...WriteOption) (wire.Task, error) {
	return call[wire.Task](ctx, c, write(http.MethodPut, path("/tasks/%s/deps/%s", id, depID), nil, options...))
}

// RemoveDep removes one dependency of a task.
func (c *Client) RemoveDep(ctx context.Context, id, depID string, options ...WriteOption) (wire.Task, error) {
	return call[wire.Task](ctx, c, write(http.MethodDelete, path("/tasks/%s/deps/%s", id, depID), nil, options...))
}

// AddComment comments on a task.
func (c *Client) AddComment(ctx context.Context, id string, comment wire.NewComment, options ...WriteOption) (wire.Comment, error) {
	return call[wire.Comment](ctx, c, write(http.MethodPost, path("/tasks/%s/comments", id), comment, options...))
}

// UpdateComment edits one of the caller's own comments.
func (c *Client) UpdateComment(ctx context.Context, id string, patch wire.CommentPatch, options ...WriteOption) (wire.Comment, error) {
	return call[wire.Comment](ctx, c, write(http.MethodPatch, path("/comments/%s", id), patch, options...))
}

// DeleteComment deletes one of the caller's own comments, and returns it as it was.
func (c *Client) DeleteComment(ctx context.Context, id string, options ...WriteOption) (wire.Comment, error) {
	return call[wire.Comment](ctx, c, write(http.MethodDelete, path("/comments/%s", id), nil, options...))
}

// Comments lists a task's comments, oldest first.
func (c *Client) Comments(ctx context.Context, id string) iter.Seq2[wire.Comment, error] {
	return pages[wire.Comment](ctx, c, path("/tasks/%s/comments", id), nil)
}
