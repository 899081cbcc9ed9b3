package queries

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Attachments lists all of a task's files, oldest first.
func (s *Service) Attachments(ctx context.Context, by auth.Actor, id string) (list wire.List[wire.Attachment], err error) {
	if _, err := store.PlanOf(s.db.With(ctx), by, id); err != nil {
		return list, err
	}
	var rows []store.AttachmentRow
	err = s.db.Select(ctx, &rows, `SELECT `+store.AttachmentFields+` FROM attachments WHERE task_id = $1 ORDER BY created_at, id`, id)
	return pager.ListOf(rows, false, store.AttachmentRow.Attachment, store.AttachmentRow.Attachment), fault.While("listing the task's files", err)
}

// Attachment returns one of a task's files.
func (s *Service) Attachment(ctx context.Context, by auth.Actor, taskID, id string) (file files.Download, err error) {
	if _, err = store.PlanOf(s.db.With(ctx), by, taskID); err == nil && ident.Valid(id) {
		file, err = files.FindAttachment(ctx, s.db, taskID, id)
	}
	if err == nil && file.Name == "" {
		err = fault.NotFound("attachment")
	}
	return file, err
}
