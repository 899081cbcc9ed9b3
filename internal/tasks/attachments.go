package tasks

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxAttachments     = 50
	maxTaskAttachBytes = 100 << 20
	opaqueType         = "application/octet-stream"
)

// pictureTypes are those that a browser may be shown, since none can hold a script. SVG can.
var pictureTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// Attach stores a file with a task. The task's version stays. The plan is locked only once the file has arrived.
func (s *Service) Attach(ctx context.Context, by auth.Actor, ref Ref, send files.Sender) (none wire.Attachment, _ error) {
	planID, err := s.planOf(ctx, by, ref.ID)
	if err != nil {
		return none, err
	}
	if err := by.Can(wire.RoleMember, planID); err != nil {
		return none, err
	}
	return files.Receive(ctx, s.db, send, func(ctx context.Context, upload *files.Upload) (wire.Attachment, error) {
		ref.long = upload.IsLarge()
		return write(ctx, s, by, ref, func(tx *journal.Tx, task wire.Task) (wire.Attachment, error) { return attach(tx, task, upload) })
	})
}

func attach(tx *journal.Tx, task wire.Task, upload *files.Upload) (wire.Attachment, error) {
	name, err := input.CleanName("name", upload.Name[strings.LastIndexAny(upload.Name, `/\`)+1:])
	file := wire.Attachment{
		ID: ident.New(), TaskID: task.ID, Name: name, MediaType: servedAs(upload.SniffedType), Bytes: upload.Bytes, Author: tx.By.Name, CreatedAt: tx.Now,
	}
	if err := cmp.Or(board.CheckLive(task), err); err != nil {
		return file, err
	}
	if err := checkRoom(tx, file); err != nil {
		return file, err
	}
	if err := tx.EmitData(wire.AttachmentAdded, task.ID, file); err != nil {
		return file, err
	}
	_, err = upload.Insert(tx, `
		INSERT INTO attachments (content, plan_id, task_id, id, name, media_type, author, created_at)
		VALUES (`+files.Content+`, $3, $4, $5, $6, $7, $8, $9)`, task.PlanID, task.ID, file.ID, file.Name, file.MediaType, file.Author, tx.Now)
	return file, err
}

func checkRoom(tx *journal.Tx, file wire.Attachment) error {
	var full bool
	_, err := tx.Find(&full, `SELECT count(*) >= $2 OR coalesce(sum(octet_length(content)), 0) > $3 FROM attachments WHERE task_id = $1`,
		file.TaskID, maxAttachments, maxTaskAttachBytes-file.Bytes)
	if full {
		return fault.Invalid("content", "too_many", "a task keeps %d files and %d MB at most; remove one first", maxAttachments, maxTaskAttachBytes>>20)
	}
	return err
}

// Detach deletes a file for good.
func (s *Service) Detach(ctx context.Context, by auth.Actor, ref Ref, id string) (wire.Attachment, error) {
	return write(ctx, s, by, ref, func(tx *journal.Tx, task wire.Task) (wire.Attachment, error) {
		var r store.AttachmentRow
		err := board.CheckLive(task)
		if err == nil && ident.Valid(id) {
			err = tx.ExecReturning(&r, `DELETE FROM attachments WHERE task_id = $1 AND id = $2 RETURNING `+store.AttachmentFields, task.ID, id)
		}
		if err == nil && r.ID == "" {
			err = fault.NotFound("attachment")
		}
		if err != nil {
			return wire.Attachment{}, err
		}
		return r.Attachment(), tx.EmitData(wire.AttachmentRemoved, task.ID, r.Attachment())
	})
}

// IsPicture reports whether a browser may show a file of this type, rather than save it.
func IsPicture(mediaType string) bool { return slices.Contains(pictureTypes, mediaType) }

// MediaTypeOf returns the type that a file is served as. Only a picture is shown in the page.
func MediaTypeOf(content []byte) string { return servedAs(http.DetectContentType(content)) }

func servedAs(sniffedType string) string {
	if IsPicture(sniffedType) {
		return sniffedType
	}
	return opaqueType
}
