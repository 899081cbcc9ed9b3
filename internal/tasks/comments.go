package tasks

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

const commentFields = `seq, id, task_id, body, author, author_id, author_kind, created_at`

type commentRow struct {
	Seq        int64          `db:"seq"`
	ID         string         `db:"id"`
	TaskID     string         `db:"task_id"`
	Body       string         `db:"body"`
	Author     string         `db:"author"`
	AuthorID   string         `db:"author_id"`
	AuthorKind wire.ActorKind `db:"author_kind"`
	CreatedAt  time.Time      `db:"created_at"`
}

func (r commentRow) Size() int { return len(r.Body) }

func (r commentRow) position() int64 { return r.Seq }

func (r commentRow) comment() wire.Comment {
	return wire.Comment{
		ID: r.ID, TaskID: r.TaskID, Body: r.Body,
		Author: r.Author, AuthorID: r.AuthorID, AuthorKind: r.AuthorKind, CreatedAt: r.CreatedAt.UTC(),
	}
}

// Comment adds a comment to a task. The task's version stays.
func (s *Service) Comment(ctx context.Context, by auth.Actor, ref Ref, in wire.NewComment) (wire.Comment, error) {
	ref.ownRunMay = true
	return write(ctx, s, by, ref, func(tx *journal.Tx, task wire.Task) (wire.Comment, error) {
		if err := cmp.Or(input.CheckFilled("body", in.Body), checkLive(task)); err != nil {
			return wire.Comment{}, err
		}
		if by.RunID != "" && (task.Run == nil || task.Run.ID != by.RunID) {
			return wire.Comment{}, RunEnded()
		}
		return addComment(tx, task, "body", in.Body)
	})
}

// remark adds the comment that may go with an action.
func remark(tx *journal.Tx, task wire.Task, field, body string) (err error) {
	if strings.TrimSpace(body) != "" {
		_, err = addComment(tx, task, field, body)
	}
	return err
}

func addComment(tx *journal.Tx, task wire.Task, field, body string) (wire.Comment, error) {
	by := tx.By
	comment := wire.Comment{
		ID: ident.New(), TaskID: task.ID, Body: body, Author: by.Name, AuthorID: by.ID, AuthorKind: by.Kind, CreatedAt: tx.Now,
	}
	if err := input.CheckText(field, body, board.MaxTextBytes); err != nil {
		return comment, err
	}
	if err := tx.EmitData(wire.CommentAdded, task.ID, comment); err != nil {
		return comment, err
	}
	if err := noteMentions(tx, task.ID, "", body); err != nil {
		return comment, err
	}
	return comment, tx.Exec(`
		INSERT INTO comments (plan_id, `+commentFields+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		task.PlanID, tx.Plan.Seq, comment.ID, task.ID, body, by.Name, by.ID, by.Kind, tx.Now)
}

// LatestComments returns up to limit of a task's comments that follow seq, newest first, and the seq of
// the newest.
func LatestComments(tx *journal.Tx, id string, seq int64, limit int) ([]wire.Comment, int64, error) {
	var rows []commentRow
	err := tx.Select(&rows, `SELECT `+commentFields+` FROM comments WHERE task_id = $1 AND seq > $2 ORDER BY seq DESC LIMIT $3`, id, seq, limit)
	if len(rows) > 0 {
		seq = rows[0].Seq
	}
	return pager.ListOf(rows, false, commentRow.comment, commentRow.position).Items, seq, err
}

// Comments returns a page of a task's comments, oldest first.
func (s *Service) Comments(ctx context.Context, by auth.Actor, id string, paging wire.Paging) (list wire.List[wire.Comment], err error) {
	var after int64
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	if _, err := s.planOf(ctx, by, id); err != nil {
		return list, err
	}
	rows, more, err := db.SelectPage[commentRow](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes}, `
		SELECT `+commentFields+` FROM comments WHERE task_id = $1 AND seq > $2 ORDER BY seq LIMIT $3`,
		id, after, limit+1)
	return pager.ListOf(rows, more, commentRow.comment, commentRow.position), err
}
