package store

import (
	"reflect"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// These leave their rows in the transaction's buffer, so each task's event must have been emitted.

// Insert stores new tasks.
func Insert(tx *journal.Tx, tasks []wire.Task) {
	b := bufferOf(tx)
	for _, task := range tasks {
		b.hold(task)
		b.added = append(b.added, WrittenRowOf(task))
	}
}

// UpdateStanding stores where a task stands. The task need not have been read whole.
func UpdateStanding(tx *journal.Tx, task wire.Task) {
	b := bufferOf(tx)
	b.hold(task)
	now := standingRow{task.ID, standingOf(task)}
	if edit, ok := b.edited[task.ID]; ok {
		edit.standingRow = now
		b.edited[task.ID] = edit
		return
	}
	b.moved[task.ID] = now
}

// Update stores where a task stands, and what people write of it.
func Update(tx *journal.Tx, task wire.Task) {
	b := bufferOf(tx)
	b.hold(task)
	row := WrittenRowOf(task)
	delete(b.moved, task.ID)
	b.edited[task.ID] = editedRow{standingRow{task.ID, row.standing}, row.content, row.text, row.checklist}
}

type standingRow struct {
	ID string `db:"id"`
	standing
}

type editedRow struct {
	standingRow
	content
	text
	checklist
}

const records = `json_populate_recordset(NULL::tasks, $1) AS r`

var (
	insertTasks    = `INSERT INTO tasks (` + listed(columnsOf[WrittenRow]()) + `) SELECT ` + listed(valuesOf[WrittenRow]()) + ` FROM ` + records
	updateStanding = updating[standingRow]()
	updateEdited   = updating[editedRow]()
)

// updating returns the statement that stores some rows, whose first column is the id.
func updating[Row any]() string {
	return `
		UPDATE tasks t
		SET (` + listed(columnsOf[Row]()[1:]) + `) = (` + listed(valuesOf[Row]()[1:]) + `),
		    done_at = CASE WHEN r.state = 'done' AND t.state <> 'done' THEN r.updated_at ELSE t.done_at END
		FROM ` + records + ` WHERE t.id = r.id`
}

func valuesOf[Row any]() []string {
	values := db.RecordValues(reflect.TypeFor[Row]())
	// The metadata goes as a string, since a record refuses some JSON that a json column takes.
	if i := slices.Index(values, "r.metadata"); i >= 0 {
		values[i] = `(r.metadata #>> '{}')::json`
	}
	return values
}

func listed(items []string) string { return strings.Join(items, ", ") }

// storing returns a statement for each batch of some rows.
func storing[Row any](sql string, rows []Row) (statements []db.Statement) {
	for batch := range slices.Chunk(rows, board.MaxBatch) {
		statements = append(statements, db.Statement{SQL: sql, Args: []any{db.Records[Row](batch)}})
	}
	return statements
}
