package journal

import (
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// More events than this go by COPY, in shares, so that no statement outlasts the database's patience.
const inlineEvents, inlineBytes = 5000, 8 << 20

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

// flush stores all that the writes of a transaction have left to the journal.
func (tx *Tx) flush() error {
	if err := tx.storePostponed(); err != nil {
		return err
	}
	if err := tx.saveSettings(); err != nil {
		return fault.While("storing the plan's settings", err)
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
	if !tx.locked.grew() && len(tx.keys.added) == 0 {
		return nil
	}
	args := slices.Concat(tx.headArgs(), eventArgs(events), keyArgs(tx.keys.added))
	return fault.While("storing the log", tx.q.Exec(tx.ctx, storeLog, args...))
}

// storeLog saves the plan's row, the events and the idempotency records in one round trip. Any part may be empty.
const storeLog = `
	WITH head AS (
		UPDATE plans SET seq = $2, counts = $3, last_number = $4, updated_at = $5 WHERE id = $1
	), logged AS (
		INSERT INTO events (plan_id, seq, type, task_id, body, bytes)
		SELECT $1, seq, type, nullif(task_id, ''), body::json, octet_length(body)
		FROM unnest($6::bigint[], $7::text[], $8::text[], string_to_array($9, E'\n')) AS e (seq, type, task_id, body)
	)
	INSERT INTO idempotency_keys (credential_id, key, fingerprint, answer, plan_id)
	SELECT * FROM unnest($10::text[], $11::text[], $12::bytea[], $13::bytea[], $14::text[])`

// headArgs are the columns of a plan's row that every write changes. If the log has not grown, they name no plan.
func (tx *Tx) headArgs() []any {
	var plan Plan
	if tx.locked.grew() {
		plan = tx.locked.now
	}
	return []any{plan.ID, plan.Seq, db.JSON[Counts]{V: plan.Counts}, plan.LastNumber, tx.Now}
}

func eventArgs(events []eventRow) []any {
	var seqs []int64
	var types, taskIDs, bodies []string
	for _, event := range events {
		var taskID string
		if event.TaskID != nil {
			taskID = *event.TaskID
		}
		seqs = append(seqs, event.Seq)
		types = append(types, event.Type)
		taskIDs = append(taskIDs, taskID)
		bodies = append(bodies, event.Body)
	}
	// The bodies go as one value, a line each, since quoting them as an array would double the work. JSON has no
	// bare newline.
	return []any{seqs, types, taskIDs, strings.Join(bodies, "\n")}
}

func (tx *Tx) saveSettings() error {
	if !tx.locked.grew() || tx.locked.now.SameSettings(tx.locked.found) {
		return nil
	}
	plan := tx.locked.now
	return tx.Exec(`UPDATE plans SET name = $2, description = $3, columns = $4, archived = $5, policy = $6, private = $7 WHERE id = $1`,
		plan.ID, plan.Name, plan.Description, db.JSON[board.Columns]{V: plan.Columns}, plan.Archived, db.JSON[board.Policy]{V: plan.Policy}, plan.Private)
}
