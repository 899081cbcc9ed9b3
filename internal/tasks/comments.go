package tasks

import (
	"cmp"
	"context"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Comment adds a comment to a task. The task's version stays.
func (s *Service) Comment(ctx context.Context, by auth.Actor, ref Ref, in wire.NewComment) (wire.Comment, error) {
	ref.ownRunMay = true
	return write(ctx, s, by, ref, func(tx *journal.Tx, task wire.Task) (wire.Comment, error) {
		if err := cmp.Or(input.CheckFilled("body", in.Body), CheckMayComment(by, task)); err != nil {
			return wire.Comment{}, err
		}
		if in.Interrupt {
			if err := by.CanDirect(task.PlanID, "interrupt an agent"); err != nil {
				return wire.Comment{}, err
			}
		}
		comment, err := address(tx, task, newComment(tx, task, in.Body), in.Interrupt)
		if err != nil {
			return comment, err
		}
		return comment, addComment(tx, task, "body", comment)
	})
}

// CheckMayComment refuses a comment on an archived task, or from a run that has ended.
func CheckMayComment(by auth.Actor, task wire.Task) error {
	if err := board.CheckLive(task); err != nil {
		return err
	}
	if by.RunID != "" && (task.Run == nil || task.Run.ID != by.RunID) {
		return board.RunEnded()
	}
	return nil
}

// Remark adds the writer's comment to a task of the locked plan, archived or not.
func Remark(tx *journal.Tx, id, body string) error {
	task, err := LoadNamed(tx, "task_id", id)
	if err != nil {
		return err
	}
	return remark(tx, task, board.Comment{Field: "body", Text: body})
}

// remark adds the comment that may go with an action.
func remark(tx *journal.Tx, task wire.Task, said board.Comment) error {
	if strings.TrimSpace(said.Text) == "" {
		return nil
	}
	comment := newComment(tx, task, said.Text)
	comment.RequestsChanges, comment.Answers = said.RequestsChanges, said.Answers
	return addComment(tx, task, said.Field, comment)
}

func newComment(tx *journal.Tx, task wire.Task, body string) wire.Comment {
	by := tx.By
	return wire.Comment{ID: ident.New(), TaskID: task.ID, Body: body, Author: by.Name, AuthorID: by.ID, AuthorKind: by.Kind, CreatedAt: tx.Now}
}

func addComment(tx *journal.Tx, task wire.Task, field string, c wire.Comment) error {
	if err := input.CheckText(field, c.Body, board.MaxTextBytes); err != nil {
		return err
	}
	if err := tx.EmitData(wire.CommentAdded, task.ID, c); err != nil {
		return err
	}
	if err := noteMentions(tx, task.ID, "", c.Body); err != nil {
		return err
	}
	return tx.Exec(`
		INSERT INTO comments (plan_id, `+store.CommentFields+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, NULL, 0, $10, $11, $12, $13, $14)`,
		task.PlanID, tx.Plan.Seq, c.ID, task.ID, c.Body, c.Author, c.AuthorID, c.AuthorKind, c.CreatedAt, c.Interrupt, c.Asks, c.Delivery,
		c.RequestsChanges, c.Answers)
}
