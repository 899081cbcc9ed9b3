package threads

import (
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// Undo follows the undoing of the change that gave a task some version. It withdraws the threads which that change
// started or, if it was an undo that withdrew them, brings them back. It returns how many of each.
func Undo(tx *journal.Tx, task wire.Task, version int64) (withdrawn, restored int, err error) {
	var rows []struct {
		Withdrawn bool   `db:"withdrawn"`
		Replier   string `db:"replier"`
	}
	err = tx.Select(&rows, `
		SELECT withdrawn, coalesce((SELECT author FROM thread_replies WHERE thread_id = t.id AND author <> t.author LIMIT 1), '') AS replier
		FROM threads t WHERE task_id = $1 AND task_version = $2`, task.ID, version)
	if err != nil || len(rows) == 0 {
		return 0, 0, fault.While("reading the threads that the change started", err)
	}
	for _, r := range rows {
		if r.Replier != "" {
			return 0, 0, fault.Conflict("undo_conflict", "%s has since replied to a comment on a line of #%d, so nothing was undone", r.Replier, task.Number)
		}
	}
	err = tx.Exec(`UPDATE threads SET withdrawn = NOT withdrawn, task_version = $3 WHERE task_id = $1 AND task_version = $2`, task.ID, version, task.Version)
	if err != nil {
		return 0, 0, fault.While("withdrawing threads", err)
	}
	facts := wire.ThreadEvent{Count: len(rows)}
	if rows[0].Withdrawn {
		return 0, len(rows), tx.EmitData(wire.ThreadsStarted, task.ID, facts)
	}
	return len(rows), 0, tx.EmitData(wire.ThreadsWithdrawn, task.ID, facts)
}
