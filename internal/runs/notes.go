package runs

import (
	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// A heartbeat stores its note with its run, where every read finds it. But viewers learn of it from an event, and that
// needs the plan's lock. So the event waits in a table, and whoever next tends the plan, or ends the run, logs it.

const maxNotesAtOnce = 1000

// queueNote keeps the event for a run's new note.
func queueNote(tx *journal.Tx, r row) (err error) {
	event := wire.Event{Type: wire.RunNoted, TaskID: r.TaskID, Actor: tx.By.Name, ActorID: tx.By.ID, ActorKind: tx.By.Kind}
	if event.Data, err = wire.Encode(wire.RunEvent{RunID: r.ID, Agent: r.Agent, Attempt: r.Attempt, Note: r.Note}); err != nil {
		return err
	}
	err = tx.Exec(`INSERT INTO pending_notes (plan_id, run_id, event) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		r.PlanID, r.ID, db.JSON[wire.Event]{V: event})
	return fault.While("storing the note", err)
}

// logNotes logs the waiting notes that have a value in a column, oldest first. It drops those of runs that have ended.
func logNotes(tx *journal.Tx, column, value string) error {
	var events db.JSON[[]wire.Event]
	err := tx.ExecReturning(&events, `
		WITH taken AS (
			DELETE FROM pending_notes
			WHERE ctid = ANY (ARRAY(SELECT ctid FROM pending_notes WHERE `+column+` = $1 ORDER BY at LIMIT $2))
			RETURNING run_id, at, event
		)
		SELECT coalesce(json_agg(event ORDER BY at), '[]') FROM taken
		WHERE (SELECT outcome IS NULL FROM runs WHERE id = taken.run_id)`, value, maxNotesAtOnce)
	for _, event := range events.V {
		event.At = tx.Now
		tx.Replay(event)
	}
	return fault.While("logging notes", err)
}
