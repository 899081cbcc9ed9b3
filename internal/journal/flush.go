package journal

import (
	"strings"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// More events than this go by COPY, in shares, so that no statement outlasts the database's patience.
const inlineEvents, inlineBytes = 5000, 8 << 20

// With more events than this, their rows are stored before they are encoded. To do both at once on a starved machine could
// leave the transaction idle for so long that Postgres ends it.
const manyEvents = 250

type eventRow struct {
	PlanID string  `db:"plan_id"`
	Seq    int64   `db:"seq"`
	Type   string  `db:"type"`
	TaskID *string `db:"task_id"`
	Body   string  `db:"body"`
	Bytes  int     `db:"bytes"`
}

// eventRows takes the events that are not stored yet.
func (tx *Tx) eventRows() (rows []eventRow, bytes int, err error) {
	rows = make([]eventRow, len(tx.events))
	for i := range tx.events {
		event := &tx.events[i]
		body, err := wire.Encode(event)
		if err != nil {
			return nil, 0, err
		}
		rows[i] = eventRow{PlanID: event.PlanID, Seq: event.Seq, Type: string(event.Type), Body: string(body), Bytes: len(body)}
		if bytes += len(body); event.TaskID != "" {
			rows[i].TaskID = new(event.TaskID)
		}
	}
	tx.events = nil
	return rows, bytes, nil
}

// flush stores all that the writes of a transaction have left to the journal, most often in one round trip.
func (tx *Tx) flush() error {
	if err := tx.saveSettings(); err != nil {
		return fault.While("storing the plan's settings", err)
	}
	if len(tx.events) > manyEvents {
		if err := tx.emptyBuffer(); err != nil {
			return err
		}
	}
	events, bytes, err := tx.eventRows()
	if err != nil {
		return fault.While("encoding events", err)
	}
	if len(events) > inlineEvents || bytes > inlineBytes {
		if err := tx.Copy("events", events); err != nil {
			return fault.While("storing events", err)
		}
		events = nil
	}
	last, err := tx.drainBuffer()
	if err != nil {
		return err
	}
	if tx.locked.grew() {
		last = append(last, tx.storeHead())
	}
	if len(events) > 0 {
		last = append(last, storeEvents(events))
	}
	if len(tx.keys.added) > 0 {
		last = append(last, storeKeys(tx.keys.added))
	}
	return fault.While("storing the changes and their log", tx.q.ExecTogether(tx.ctx, last...))
}

// storeHead stores the columns of the plan's row that every write changes.
func (tx *Tx) storeHead() db.Statement {
	plan := tx.locked.now
	return db.Statement{
		SQL:  `UPDATE plans SET seq = $2, counts = $3, last_number = $4, updated_at = $5 WHERE id = $1`,
		Args: []any{plan.ID, plan.Seq, db.JSON[Counts]{V: plan.Counts}, plan.LastNumber, tx.Now},
	}
}

// storeEvents stores events that follow one another. Each goes as a line of text, since quoting them as an array would double
// the work. JSON has no bare newline or tab.
func storeEvents(events []eventRow) db.Statement {
	lines := make([]string, len(events))
	for i, event := range events {
		var taskID string
		if event.TaskID != nil {
			taskID = *event.TaskID
		}
		lines[i] = event.Type + "\t" + taskID + "\t" + event.Body
	}
	return db.Statement{
		SQL: `
			INSERT INTO events (plan_id, seq, type, task_id, body, bytes)
			SELECT $1, $2::bigint + n, part[1], nullif(part[2], ''), part[3]::json, octet_length(part[3])
			FROM string_to_table($3, E'\n') WITH ORDINALITY AS lines (line, n), string_to_array(line, E'\t') AS part`,
		Args: []any{events[0].PlanID, events[0].Seq - 1, strings.Join(lines, "\n")},
	}
}

func (tx *Tx) saveSettings() error {
	if !tx.locked.grew() || tx.locked.now.SameSettings(tx.locked.found) {
		return nil
	}
	plan := tx.locked.now
	return tx.Exec(`UPDATE plans SET name = $2, description = $3, columns = $4, archived = $5, policy = $6, private = $7 WHERE id = $1`,
		plan.ID, plan.Name, plan.Description, db.JSON[board.Columns]{V: plan.Columns}, plan.Archived, db.JSON[board.Policy]{V: plan.Policy}, plan.Private)
}
