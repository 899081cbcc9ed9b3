package store

import (
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// CommentFields selects a CommentRow.
const CommentFields = `seq, id, task_id, body, author, author_id, author_kind, created_at, edited_at, edited_seq, interrupt, asks, delivery,
	requests_changes, answers`

// CommentRow is a row of comments.
type CommentRow struct {
	Seq        int64              `db:"seq"`
	ID         string             `db:"id"`
	TaskID     string             `db:"task_id"`
	Body       string             `db:"body"`
	Author     string             `db:"author"`
	AuthorID   string             `db:"author_id"`
	AuthorKind wire.ActorKind     `db:"author_kind"`
	CreatedAt  time.Time          `db:"created_at"`
	EditedAt   *time.Time         `db:"edited_at"`
	EditedSeq  int64              `db:"edited_seq"`
	Interrupt  bool               `db:"interrupt"`
	Asks       string             `db:"asks"`
	Delivery   wire.DeliveryState `db:"delivery"`

	RequestsChanges bool   `db:"requests_changes"`
	Answers         string `db:"answers"`
}

// Size implements db.Sized.
func (r CommentRow) Size() int { return len(r.Body) + len(r.Answers) }

// Comment returns the row's comment.
func (r CommentRow) Comment() wire.Comment {
	comment := wire.Comment{
		ID: r.ID, TaskID: r.TaskID, Body: r.Body,
		Author: r.Author, AuthorID: r.AuthorID, AuthorKind: r.AuthorKind, CreatedAt: r.CreatedAt.UTC(),
		Interrupt: r.Interrupt, Asks: r.Asks, Delivery: r.Delivery, RequestsChanges: r.RequestsChanges, Answers: r.Answers,
	}
	if r.EditedAt != nil {
		comment.EditedAt = r.EditedAt.UTC()
	}
	return comment
}

// EditedAt returns a comment's edited_at.
func EditedAt(comment wire.Comment) *time.Time {
	if comment.EditedAt.IsZero() {
		return nil
	}
	return &comment.EditedAt
}

// LatestComments returns up to limit of a task's comments, newest first.
func LatestComments(q db.Reader, taskID string, limit int) ([]wire.Comment, error) {
	var rows []CommentRow
	err := q.Select(&rows, `SELECT `+CommentFields+` FROM comments WHERE task_id = $1 ORDER BY seq DESC LIMIT $2`, taskID, limit)
	comments := make([]wire.Comment, len(rows))
	for i, r := range rows {
		comments[i] = r.Comment()
	}
	return comments, fault.While("reading the task's comments", err)
}

// AttachmentFields selects an AttachmentRow.
const AttachmentFields = `id, task_id, name, media_type, octet_length(content) AS bytes, author, created_at`

// AttachmentRow is a row of attachments, without its content.
type AttachmentRow struct {
	ID        string    `db:"id"`
	TaskID    string    `db:"task_id"`
	Name      string    `db:"name"`
	MediaType string    `db:"media_type"`
	Bytes     int       `db:"bytes"`
	Author    string    `db:"author"`
	CreatedAt time.Time `db:"created_at"`
}

// Attachment returns the row's attachment.
func (r AttachmentRow) Attachment() wire.Attachment {
	r.CreatedAt = r.CreatedAt.UTC()
	return wire.Attachment(r)
}

// EventRow is a row of events.
type EventRow struct {
	Event db.JSON[wire.Event] `db:"body"`
	Bytes int                 `db:"bytes"`
}

// Size implements db.Sized.
func (r EventRow) Size() int { return r.Bytes }
