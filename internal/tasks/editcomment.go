package tasks

import (
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// CommentsOf returns all the comments of a task of the locked plan, oldest first.
func CommentsOf(tx *journal.Tx, taskID string) ([]wire.Comment, error) {
	var rows []store.CommentRow
	err := tx.Select(&rows, `SELECT `+store.CommentFields+` FROM comments WHERE task_id = $1 ORDER BY seq`, taskID)
	comments := make([]wire.Comment, len(rows))
	for i, r := range rows {
		comments[i] = r.Comment()
	}
	return comments, fault.While("reading the task's comments", err)
}

// EditComment gives a comment another text, and stores its EditedAt, Delivery and Interrupt. The caller has checked the text, and that the writer may.
func EditComment(tx *journal.Tx, comment wire.Comment, body string) error {
	return editComment(tx, comment, body, "")
}

func editComment(tx *journal.Tx, comment wire.Comment, body string, did wire.Action) error {
	edited := wire.EditedComment{Comment: comment, OldBody: comment.Body}
	edited.Body = body
	if err := tx.EmitWith(wire.Event{Type: wire.CommentEdited, TaskID: comment.TaskID, Action: did}, edited); err != nil {
		return err
	}
	err := tx.Exec(`UPDATE comments SET body = $3, edited_at = $4, edited_seq = $5, delivery = $6, interrupt = $7 WHERE task_id = $1 AND id = $2`,
		comment.TaskID, comment.ID, body, store.EditedAt(comment), tx.Plan.Seq, comment.Delivery, comment.Interrupt)
	return fault.While("editing a comment", err)
}

// DeleteComment removes a comment. The caller has checked that the writer may.
func DeleteComment(tx *journal.Tx, comment wire.Comment) error {
	return deleteComment(tx, comment, "")
}

func deleteComment(tx *journal.Tx, comment wire.Comment, did wire.Action) error {
	comment.Body = ""
	if err := tx.EmitWith(wire.Event{Type: wire.CommentDeleted, TaskID: comment.TaskID, Action: did}, comment); err != nil {
		return err
	}
	err := tx.Exec(`
		WITH voided AS (UPDATE search_index SET grams = NULL WHERE task_id = $1)
		DELETE FROM comments WHERE task_id = $1 AND id = $2`, comment.TaskID, comment.ID)
	return fault.While("deleting a comment", err)
}

// RevertComment takes back an edit of a comment or, if it has no old body, the comment. The event is marked as an undo.
func RevertComment(tx *journal.Tx, edit wire.EditedComment) error {
	if edit.OldBody == "" {
		return deleteComment(tx, edit.Comment, wire.ActionUndo)
	}
	edit.Delivery, edit.Interrupt = "", false // they told of the other text
	return editComment(tx, edit.Comment, edit.OldBody, wire.ActionUndo)
}
