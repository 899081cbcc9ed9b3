package store

import (
	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
)

// Unanswered is SQL for a comment that waits for an agent to take it as a question.
const Unanswered = `delivery = 'pending' AND asks <> ''`

// Missed is SQL for a comment that was written to an agent at work, which was never given it.
const Missed = `delivery = 'missed' AND asks = ''`

// remarks is SQL for the comments of the task $1 that were made or edited after the seq $2, and for the replies in its threads.
// It reads those from the log, where they have their place among the comments. Each has its thread's id.
const remarks = `
	SELECT * FROM (
		SELECT ` + CommentFields + ` FROM comments WHERE task_id = $1 AND greatest(seq, edited_seq) > $2
		UNION ALL
		SELECT seq, body #>> '{data,id}', task_id,
		       format(E'In thread %s:\n\n%s', body #>> '{data,id}', body #>> '{data,body}'),
		       body ->> 'actor', body ->> 'actor_id', body ->> 'actor_kind', (body ->> 'at')::timestamptz, NULL, 0, false, '', '', false, ''
		FROM events WHERE task_id = $1 AND seq > $2 AND type = 'thread.replied') remark`

// LastSeq returns the seq at which the comment got the text that it has.
func (r CommentRow) LastSeq() int64 { return max(r.Seq, r.EditedSeq) }

// RemarksAfter returns the first of a task's comments and replies after a seq, in the order of their LastSeq, but for one author's.
func RemarksAfter(q db.Reader, taskID string, seq int64, notBy string, limit int) (rows []CommentRow, _ error) {
	err := q.Select(&rows, remarks+` WHERE author_id <> $3 ORDER BY greatest(seq, edited_seq) LIMIT $4`, taskID, seq, notBy, limit)
	return rows, fault.While("reading the task's comments", err)
}

// RemarksNamed returns those of a task's comments and replies after a seq that have one of some ids, in the same order.
func RemarksNamed(q db.Reader, taskID string, seq int64, ids []string) (rows []CommentRow, _ error) {
	err := q.Select(&rows, remarks+` WHERE id = ANY ($3) ORDER BY greatest(seq, edited_seq)`, taskID, seq, OrEmpty(ids))
	return rows, fault.While("reading the task's comments", err)
}

// DeletedAfter returns the ids of a task's comments that were deleted after a seq, newest first.
func DeletedAfter(q db.Reader, taskID string, seq int64, limit int) (ids []string, _ error) {
	err := q.Select(&ids, `
		SELECT body #>> '{data,id}' FROM events WHERE task_id = $1 AND seq > $2 AND type = 'comment.deleted' ORDER BY seq DESC LIMIT $3`,
		taskID, seq, limit)
	return ids, fault.While("looking for the task's deleted comments", err)
}

// MarkDelivered records that an agent was given some comments as they stood at a seq. It needs no lock on the plan: a comment
// that is locked is being edited or deleted, so it is not the one that was given. One that its run missed has interrupted nobody.
func MarkDelivered(tx *journal.Tx, taskID string, ids []string, seq int64) error {
	if len(ids) == 0 {
		return nil
	}
	err := tx.Exec(`
		UPDATE comments SET delivery = 'delivered', interrupt = interrupt AND delivery = 'pending' WHERE task_id = $1 AND seq = ANY (ARRAY(
			SELECT seq FROM comments WHERE task_id = $1 AND id = ANY ($2) AND delivery <> 'delivered' AND edited_seq <= $3
			FOR NO KEY UPDATE SKIP LOCKED))`, taskID, ids, seq)
	return fault.While("marking comments as delivered", err)
}

// MissPending is SQL that gives up on the comments that wait to be delivered. A condition on task_id must follow it.
const MissPending = `UPDATE comments SET delivery = 'missed' WHERE delivery = 'pending' AND `
