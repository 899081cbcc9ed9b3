package store

import (
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// CommentFields selects a CommentRow.
const CommentFields = `seq, id, task_id, body, author, author_id, author_kind, created_at, edited_at, edited_seq`

// CommentRow is a row of comments.
type CommentRow struct {
	Seq        int64          `db:"seq"`
	ID         string         `db:"id"`
	TaskID     string         `db:"task_id"`
	Body       string         `db:"body"`
	Author     string         `db:"author"`
	AuthorID   string         `db:"author_id"`
	AuthorKind wire.ActorKind `db:"author_kind"`
	CreatedAt  time.Time      `db:"created_at"`
	EditedAt   *time.Time     `db:"edited_at"`
	EditedSeq  int64          `db:"edited_seq"`
}

// Size implements db.Sized.
func (r CommentRow) Size() int { return len(r.Body) }

// Comment returns the row's comment.
func (r CommentRow) Comment() wire.Comment {
	comment := wire.Comment{
		ID: r.ID, TaskID: r.TaskID, Body: r.Body,
		Author: r.Author, AuthorID: r.AuthorID, AuthorKind: r.AuthorKind, CreatedAt: r.CreatedAt.UTC(),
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

// LatestComments returns up to limit of a task's comments that were made or edited after seq, newest first, and the last seq
// at which one was.
func LatestComments(q db.Reader, taskID string, seq int64, limit int) ([]wire.Comment, int64, error) {
	return latest(q, commentsSince, taskID, seq, limit)
}

// LatestRemarks is LatestComments with the replies in the task's threads too. Each has its thread's id.
func LatestRemarks(q db.Reader, taskID string, seq int64, limit int) ([]wire.Comment, int64, error) {
	return latest(q, commentsSince+` UNION ALL `+repliesSince, taskID, seq, limit)
}

const (
	commentsSince = `SELECT ` + CommentFields + ` FROM comments WHERE task_id = $1 AND greatest(seq, edited_seq) > $2`
	// repliesSince reads the log, where a reply has its place among the comments.
	repliesSince = `
		SELECT seq, body #>> '{data,id}', task_id,
		       format(E'In thread %s:\n\n%s', body #>> '{data,id}', body #>> '{data,body}'),
		       body ->> 'actor', body ->> 'actor_id', body ->> 'actor_kind', (body ->> 'at')::timestamptz, NULL, 0
		FROM events WHERE task_id = $1 AND seq > $2 AND type = 'thread.replied'`
)

func latest(q db.Reader, selection, taskID string, seq int64, limit int) ([]wire.Comment, int64, error) {
	var rows []CommentRow
	err := q.Select(&rows, selection+` ORDER BY seq DESC LIMIT $3`, taskID, seq, limit)
	comments := make([]wire.Comment, len(rows))
	for i, r := range rows {
		comments[i], seq = r.Comment(), max(seq, r.Seq, r.EditedSeq)
	}
	return comments, seq, fault.While("reading the task's comments", err)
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
