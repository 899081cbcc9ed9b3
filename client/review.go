package client

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/wire"
)

// BlockTask keeps a task from agents until it is unblocked, and cancels any run that it has.
func (c *Client) BlockTask(ctx context.Context, id string, reason wire.Reason, options ...WriteOption) (wire.Task, error) {
	return call[wire.Task](ctx, c, write(http.MethodPost, path("/tasks/%s/block", id), reason, options...))
}

// UnblockTask returns a task to the queue with fresh retry budgets, and clears any backoff.
func (c *Client) UnblockTask(ctx context.Context, id string, reason wire.Reason, options ...WriteOption) (wire.Task, error) {
	return call[wire.Task](ctx, c, write(http.MethodPost, path("/tasks/%s/unblock", id), reason, options...))
}

// RetryTasks unblocks the tasks that are named or, if TaskIDs is absent, those that spent a budget. It returns them.
func (c *Client) RetryTasks(ctx context.Context, planID string, retry wire.BulkRetry, options ...WriteOption) ([]wire.Task, error) {
	list, err := call[wire.List[wire.Task]](ctx, c, write(http.MethodPost, path("/plans/%s/retry", planID), retry, options...))
	return list.Items, err
}

// Approve finishes a task that is in review, or queues it to land. The token that did the work cannot approve it.
func (c *Client) Approve(ctx context.Context, id string, review wire.ReviewComment, options ...WriteOption) (wire.Task, error) {
	return call[wire.Task](ctx, c, write(http.MethodPost, path("/tasks/%s/approve", id), review, options...))
}

// RequestChanges sends a task back from review. Its next attempt gets the comment.
func (c *Client) RequestChanges(ctx context.Context, id string, review wire.ReviewComment, options ...WriteOption) (wire.Task, error) {
	return call[wire.Task](ctx, c, write(http.MethodPost, path("/tasks/%s/request-changes", id), review, options...))
}

// ReportBranch says where a task's branch stands on the remote.
func (c *Client) ReportBranch(ctx context.Context, taskID string, in wire.BranchTip) (wire.Task, error) {
	// A repeat does no harm, so it needs no key for the server to store.
	return call[wire.Task](ctx, c, request{method: http.MethodPut, path: path("/tasks/%s/branch", taskID), body: in})
}

// ReportCollisions says what trial merges of a task's work have found. What is out of date, or known already, changes nothing.
func (c *Client) ReportCollisions(ctx context.Context, taskID string, in wire.Trials) (wire.Task, error) {
	return call[wire.Task](ctx, c, request{method: http.MethodPut, path: path("/tasks/%s/collisions", taskID), body: in})
}

// TakeBranch queues a task whose branch has moved, for a runner to bring the new commit to review. It withdraws any approval.
func (c *Client) TakeBranch(ctx context.Context, id string, options ...WriteOption) (wire.Task, error) {
	return call[wire.Task](ctx, c, write(http.MethodPost, path("/tasks/%s/take-branch", id), nil, options...))
}
