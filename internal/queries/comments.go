package queries

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Comments returns a page of a task's comments, oldest first.
func (s *Service) Comments(ctx context.Context, by auth.Actor, id string, paging wire.Paging) (list wire.List[wire.Comment], err error) {
	var after int64
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	if _, err := store.PlanOf(s.db.With(ctx), by, id); err != nil {
		return list, err
	}
	rows, more, err := db.SelectPage[store.CommentRow](ctx, s.db.Querier, db.Page{Rows: limit, Bytes: pager.MaxBytes}, `
		SELECT `+store.CommentFields+` FROM comments WHERE task_id = $1 AND seq > $2 ORDER BY seq LIMIT $3`,
		id, after, limit+1)
	return pager.ListOf(rows, more, store.CommentRow.Comment, func(r store.CommentRow) int64 { return r.Seq }), fault.While("listing the task's comments", err)
}

// Missed returns the comments that a task's agent was not given while it worked, oldest first and cut short, if the task
// waits for a verdict. The caller has read the task as its actor.
func (s *Service) Missed(ctx context.Context, task wire.Task) ([]wire.Comment, error) {
	if !board.AwaitsVerdict(task) {
		return nil, nil
	}
	var rows []store.CommentRow
	err := s.db.Select(ctx, &rows, `
		SELECT id, author, left(body, $2) AS body FROM comments WHERE task_id = $1 AND `+store.Missed+` ORDER BY seq LIMIT $3`,
		task.ID, board.MaxNoteChars, pager.MaxItems)
	return pager.ListOf(rows, false, store.CommentRow.Comment, store.CommentRow.LastSeq).Items, fault.While("reading the comments that were not delivered", err)
}
