package api

import (
	"context"
	"net/http"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

func (d *door) reviewRoutes() {
	s, tasks := section{d, "Blocking and review"}, d.app.Tasks

	handleBody(s, spec{"POST /tasks/{id}/block", "blockTask", "Keep agents from a task, and end its run", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *TaskWrite, in wire.Reason) (*taskAnswer, error) {
			return replyTask(tasks.Block(ctx, by, p.ref(), in))
		})

	handleBody(s, spec{"POST /tasks/{id}/unblock", "unblockTask", "Return a task to the queue, with fresh budgets", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *TaskWrite, in wire.Reason) (*taskAnswer, error) {
			return replyTask(tasks.Unblock(ctx, by, p.ref(), in))
		})

	handleBody(s, spec{"POST /plans/{id}/retry", "retryTasks", "Unblock many tasks, and perhaps discard their work", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *InPlan, in wire.BulkRetry) (*answer[wire.List[wire.Task]], error) {
			return reply(tasks.Retry(ctx, by, p.ID, in))
		})

	handleBody(s, spec{"POST /tasks/{id}/approve", "approveTask", "Make a task that is in review done, or queue it to land", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *TaskWrite, in wire.ReviewComment) (*taskAnswer, error) {
			return replyTask(tasks.Approve(ctx, by, p.ref(), in))
		})

	handleBody(s, spec{"POST /tasks/{id}/request-changes", "requestChanges", "Send a task that is in review back", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *TaskWrite, in wire.ReviewComment) (*taskAnswer, error) {
			return replyTask(tasks.RequestChanges(ctx, by, p.ref(), in))
		})

	handleBody(s, spec{"PUT /tasks/{id}/branch", "reportBranch", "Say where a task's branch stands on the remote", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *TaskWrite, in wire.BranchTip) (*taskAnswer, error) {
			return replyTask(tasks.ReportBranch(ctx, by, p.ref(), in))
		})

	handleBody(s, spec{"PUT /tasks/{id}/collisions", "reportCollisions", "Say what a task's work conflicts with", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *TaskWrite, in wire.Trials) (*taskAnswer, error) {
			return replyTask(tasks.ReportCollisions(ctx, by, p.ref(), in))
		})

	handle(s, spec{"POST /tasks/{id}/take-branch", "takeBranch", "Have a runner bring the branch's new commit to review", http.StatusOK},
		func(ctx context.Context, by auth.Actor, p *TaskWrite) (*taskAnswer, error) {
			return replyTask(tasks.TakeBranch(ctx, by, p.ref()))
		})
}
