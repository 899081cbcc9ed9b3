package panel

import (
	"net/http"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	views "github.com/planboard-dev/planboard/views/panel"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) stopTask(w http.ResponseWriter, r *door.Request) error {
	return h.answerChange(w, r, views.FormTask, func() (wire.Task, error) {
		return h.App.Tasks.Block(r.Once(), r.By, r.TaskAsShown(), wire.Reason{Reason: "Stopped by " + r.By.Name})
	})
}

func (h handlers) blockTask(w http.ResponseWriter, r *door.Request) error {
	return h.answerChange(w, r, views.FormBlock, func() (wire.Task, error) {
		return h.App.Tasks.Block(r.Once(), r.By, r.Task(), wire.Reason{Reason: r.Text("reason")})
	})
}

func (h handlers) unblockTask(w http.ResponseWriter, r *door.Request) error {
	return h.answerChange(w, r, views.FormTask, func() (wire.Task, error) {
		return h.App.Tasks.Unblock(r.Once(), r.By, r.Task(), wire.Reason{})
	})
}

func (h handlers) answerAgent(w http.ResponseWriter, r *door.Request) error {
	return h.answerChange(w, r, views.FormAnswer, func() (wire.Task, error) {
		return h.App.Tasks.Unblock(r.Once(), r.By, r.Task(), wire.Reason{Reason: r.Text("reason")})
	})
}

func (h handlers) approveTask(w http.ResponseWriter, r *door.Request) error {
	ref := door.ToApprove(r.TaskAsShown(), r.Text("commit"))
	return h.answerChange(w, r, views.FormTask, func() (wire.Task, error) {
		return h.App.Tasks.Approve(r.Once(), r.By, ref, wire.ReviewComment{Commit: r.Text("commit")})
	})
}

func (h handlers) takeBranch(w http.ResponseWriter, r *door.Request) error {
	return h.answerChange(w, r, views.FormTask, func() (wire.Task, error) {
		return h.App.Tasks.TakeBranch(r.Once(), r.By, r.Task())
	})
}

func (h handlers) requestChanges(w http.ResponseWriter, r *door.Request) error {
	return h.answerChange(w, r, views.FormChanges, func() (wire.Task, error) {
		return h.App.Tasks.RequestChanges(r.Once(), r.By, r.Task(), wire.ReviewComment{Comment: r.Text("comment")})
	})
}

func (h handlers) discardWork(w http.ResponseWriter, r *door.Request) error {
	return h.retry(w, r, wire.BulkRetry{Discard: true})
}

func (h handlers) retryOtherwise(w http.ResponseWriter, r *door.Request) error {
	return h.retry(w, r, wire.BulkRetry{Discard: r.Text("discard") == "true", Model: r.Edited("retry.model"), Assignee: r.Edited("retry.agent")})
}

func (h handlers) retry(w http.ResponseWriter, r *door.Request, how wire.BulkRetry) error {
	task, err := h.App.Queries.Task(r.Context(), r.By, r.ID())
	if err == nil {
		how.TaskIDs = wire.Set([]string{task.ID})
		_, err = h.App.Tasks.Retry(r.Once(), r.By, task.PlanID, how)
	}
	return h.answerPanel(w, r, views.FormTask, err)
}
