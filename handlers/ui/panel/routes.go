// Package panel serves an open card, and all that is done to a card from there.
package panel

import (
	"github.com/go-chi/chi/v5"

	"github.com/planboard-dev/planboard/handlers/ui/door"
)

type handlers struct{ door.Door }

// Mount adds the area's routes.
func Mount(r chi.Router, d door.Door) {
	h := handlers{d}
	r.Get("/tasks/{id}", h.Closed(h.showTask))
	r.Get("/tasks/{id}/panel", h.Closed(h.showPanel))
	r.Post("/tasks/{id}", h.Closed(h.updateTask))
	r.Post("/tasks/{id}/comments", h.Closed(h.comment))
	r.Post("/tasks/{id}/comments/{comment}", h.Closed(h.editComment))
	r.Post("/tasks/{id}/comments/{comment}/delete", h.Closed(h.deleteComment))
	r.Post("/tasks/{id}/watch", h.Closed(h.startWatching))
	r.Post("/tasks/{id}/unwatch", h.Closed(h.stopWatching))
	r.Post("/tasks/{id}/description", h.Closed(h.restoreDescription))

	r.Get("/tasks/{id}/matches", h.Closed(h.showMatches))
	r.Post("/tasks/{id}/deps", h.Closed(h.addDep))
	r.Post("/tasks/{id}/deps/remove", h.Closed(h.removeDep))
	r.Post("/tasks/{id}/parent", h.Closed(h.setParent))
	r.Post("/tasks/{id}/parent/remove", h.Closed(h.removeParent))
	r.Post("/tasks/{id}/subtasks", h.Closed(h.addSubtask))

	r.Post("/tasks/{id}/stop", h.Closed(h.stopTask))
	r.Post("/tasks/{id}/block", h.Closed(h.blockTask))
	r.Post("/tasks/{id}/unblock", h.Closed(h.unblockTask))
	r.Post("/tasks/{id}/answer", h.Closed(h.answerAgent))
	r.Post("/tasks/{id}/permission", h.Closed(h.answerRequest))
	r.Post("/tasks/{id}/approve", h.Closed(h.approveTask))
	r.Post("/tasks/{id}/request-changes", h.Closed(h.requestChanges))
	r.Post("/tasks/{id}/take-branch", h.Closed(h.takeBranch))
	r.Post("/tasks/{id}/origin-edit", h.Closed(h.answerIssueEdit))
	r.Post("/tasks/{id}/retry", h.Closed(h.retryOtherwise))
	r.Post("/tasks/{id}/discard", h.Closed(h.discardWork))

	r.Post("/tasks/{id}/tick", h.Closed(h.tick))
	r.Post("/tasks/{id}/attachments", h.Closed(h.attach))
	r.Post("/tasks/{id}/attachments/{attachment}/delete", h.Closed(h.detach))

	r.Get("/tasks/{id}/similar", h.Closed(h.showSimilar))
	r.Post("/tasks/{id}/close", h.Closed(h.cancelTask))
	r.Post("/tasks/{id}/duplicate", h.Closed(h.closeAsDuplicate))
	r.Post("/tasks/{id}/purge", h.Closed(h.purgeTask))
	r.Post("/tasks/{id}/archive", h.Closed(h.archiveTask))
	r.Post("/tasks/{id}/restore", h.Closed(h.restoreTask))
	r.Post("/tasks/{id}/copy", h.Closed(h.transferring(h.App.Tasks.Copy)))
	r.Post("/tasks/{id}/transfer", h.Closed(h.transferring(h.App.Tasks.Transfer)))

	r.Get("/runs/{id}/log", h.Closed(h.showLog))
	r.Get("/runs/{id}/steps", h.Closed(h.showSteps))
	r.Get("/plans/{id}/doing", h.Closed(h.showDoings))
}
