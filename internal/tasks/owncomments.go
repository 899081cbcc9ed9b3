package tasks

import (
	"cmp"
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// EditComment gives one of the actor's own comments another text. A run that is open gets it again.
func (s *Service) EditComment(ctx context.Context, by auth.Actor, id string, in wire.CommentPatch) (wire.Comment, error) {
	return s.changeComment(ctx, by, id, func(tx *journal.Tx, comment wire.Comment) (wire.Comment, error) {
		if err := checkOwnWords(tx, comment); err != nil {
			return comment, err
		}
		err := cmp.Or(input.CheckFilled("body", in.Body), input.CheckText("body", in.Body, board.MaxTextBytes))
		if err != nil || in.Body == comment.Body {
			return comment, err
		}
		if err := reviseMentions(tx, comment.TaskID, comment.Body, in.Body); err != nil {
			return comment, err
		}
		task, err := Load(tx, comment.TaskID)
		if err != nil {
			return comment, err
		}
		comment.EditedAt, comment.Delivery, comment.Interrupt = tx.Now, deliveryOfEdit(task, comment), false
		err = EditComment(tx, comment, in.Body)
		comment.Body = in.Body
		return comment, err
	})
}

// checkOwnWords refuses an edit of a comment that the writer imported in someone else's name.
func checkOwnWords(tx *journal.Tx, comment wire.Comment) error {
	own, err := tx.By.Signed(tx, auth.Signature{ID: comment.AuthorID, Name: comment.Author})
	if err != nil || own {
		return err
	}
	return fault.Forbidden("forbidden", "you imported this comment, but its words are those of %s; delete it, or add one of your own", comment.Author)
}

// DeleteComment takes a comment that the actor wrote or imported off its task. The log's earlier events keep its text.
func (s *Service) DeleteComment(ctx context.Context, by auth.Actor, id string) (wire.Comment, error) {
	return s.changeComment(ctx, by, id, func(tx *journal.Tx, comment wire.Comment) (wire.Comment, error) {
		if err := reviseMentions(tx, comment.TaskID, comment.Body, ""); err != nil {
			return comment, err
		}
		return comment, DeleteComment(tx, comment)
	})
}

type commentChange func(*journal.Tx, wire.Comment) (wire.Comment, error)

// changeComment runs change on a comment, with its plan locked, if the actor wrote or imported it.
func (s *Service) changeComment(ctx context.Context, by auth.Actor, id string, change commentChange) (wire.Comment, error) {
	var taskID string
	if ident.Valid(id) {
		if _, err := s.db.Find(ctx, &taskID, `SELECT task_id FROM comments WHERE id = $1`, id); err != nil {
			return wire.Comment{}, fault.While("looking for the comment", err)
		}
	}
	comment, err := write(ctx, s, by, Ref{ID: taskID, ownRunMay: true}, func(tx *journal.Tx, task wire.Task) (wire.Comment, error) {
		comment, err := loadOwnComment(tx, task, id)
		if err != nil {
			return comment, err
		}
		return change(tx, comment)
	})
	if !fault.Is(err, fault.KindNotFound) {
		return comment, err
	}
	// A repeated deletion finds no comment, so its key is asked for alone.
	return journal.Once(ctx, s.journal, by, func(*journal.Tx) (wire.Comment, error) { return wire.Comment{}, fault.NotFound("comment") })
}

func loadOwnComment(tx *journal.Tx, task wire.Task, id string) (wire.Comment, error) {
	var row store.CommentRow
	found, err := tx.Find(&row, `SELECT `+store.CommentFields+` FROM comments WHERE task_id = $1 AND id = $2`, task.ID, id)
	switch {
	case err != nil:
		return wire.Comment{}, fault.While("reading the comment", err)
	case !found:
		return wire.Comment{}, fault.NotFound("comment")
	case row.AuthorID != tx.By.ID:
		return wire.Comment{}, fault.Forbidden("forbidden", "only its author, %s, may edit or delete this comment; add one of your own", row.Author)
	}
	return row.Comment(), CheckMayComment(tx.By, task)
}
