package client

import (
	"context"
	"iter"
	"net/http"

	"github.com/planboard-dev/planboard/wire"
)

// CloseTask archives a task as cancelled, or as a duplicate. RestoreTask takes that back.
func (c *Client) CloseTask(ctx context.Context, id string, in wire.Closing, options ...WriteOption) (wire.Task, error) {
	return call[wire.Task](ctx, c, write(http.MethodPost, path("/tasks/%s/close", id), in, options...))
}

// Duplicates lists the tasks that were closed as duplicates of a task.
func (c *Client) Duplicates(ctx context.Context, id string) ([]wire.Task, error) {
	list, err := call[wire.List[wire.Task]](ctx, c, get(path("/tasks/%s/duplicates", id), nil))
	return list.Items, err
}

// SimilarTasks lists likely duplicates of a title or of a task, the likeliest first.
func (c *Client) SimilarTasks(ctx context.Context, planID string, in wire.SimilarQuery) iter.Seq2[wire.SimilarTask, error] {
	return pages[wire.SimilarTask](ctx, c, path("/plans/%s/similar", planID), query(map[string]string{"title": in.Title, "task_id": in.TaskID}))
}

// Triage lists a plan's backlog, with the tasks from outside the team first.
func (c *Client) Triage(ctx context.Context, planID string) iter.Seq2[wire.Task, error] {
	return pages[wire.Task](ctx, c, path("/plans/%s/triage", planID), nil)
}
