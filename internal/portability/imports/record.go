package imports

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// maxRecords is how many of a plan's latest imports can be undone. docs/reference/limits.md lists it.
const maxRecords = 20

// record is a row of imports.
type record struct {
	PlanID      string                   `db:"plan_id"`
	ID          string                   `db:"id"`
	Source      string                   `db:"source"`
	Format      string                   `db:"format"`
	Filename    string                   `db:"filename"`
	Actor       string                   `db:"actor"`
	ActorID     string                   `db:"actor_id"`
	CreatedAt   time.Time                `db:"created_at"`
	MadePlan    bool                     `db:"made_plan"`
	Tasks       int                      `db:"tasks"`
	Updated     int                      `db:"updated"`
	FromNumber  int                      `db:"from_number"`
	ToNumber    int                      `db:"to_number"`
	FromSeq     int64                    `db:"from_seq"`
	ToSeq       int64                    `db:"to_seq"`
	UndoFromSeq int64                    `db:"undo_from_seq"`
	UndoToSeq   int64                    `db:"undo_to_seq"`
	Columns     db.JSON[[]columnChange]  `db:"columns"`
	OldLanes    db.JSON[[]planfile.Lane] `db:"old_lanes"`
}

// columnChange is a column that an import renamed, or added if it has no old name.
type columnChange struct {
	ID      string `json:"id"`
	OldName string `json:"old_name"`
	Name    string `json:"name"`
}

func beginRecord(tx *journal.Tx, j job) record {
	return record{
		PlanID: tx.Plan.ID, ID: ident.New(), Format: j.Format, Filename: say.Cut(input.Storable(j.options.Filename), input.MaxNameChars),
		Actor: tx.By.Name, ActorID: tx.By.ID, CreatedAt: tx.Now, MadePlan: j.options.PlanID == "", FromNumber: tx.Plan.LastNumber, FromSeq: tx.Plan.Seq,
	}
}

func (r record) undone() bool { return r.UndoToSeq > 0 }

func (r record) wire() wire.PastImport {
	return wire.PastImport{
		ID: r.ID, Format: r.Format, Filename: r.Filename, By: r.Actor, ByID: r.ActorID, At: r.CreatedAt.UTC(),
		MadePlan: r.MadePlan, Tasks: r.Tasks, Updated: r.Updated, Undone: r.undone(),
	}
}

// finish ends the import's events, and keeps a record of it if it has changed anything.
func (a *applying) finish() error {
	r, idle := &a.record, a.tx.Plan.Seq == a.record.FromSeq
	if err := storeLanes(a.tx, a.source, a.lanes); err != nil {
		return err
	}
	if err := a.tx.EmitData(wire.PlanImported, "", wire.ImportEvent{Format: a.Format, Tasks: a.made, Updated: a.updated}); err != nil {
		return err
	}
	if idle {
		id := r.ID
		r.ID = ""
		return fault.While("forgetting an import", a.tx.Exec(`DELETE FROM replaced_imported_tasks WHERE import_id = $1 AND plan_id = $2`, id, r.PlanID))
	}
	r.Source, r.Tasks, r.Updated, r.ToNumber, r.ToSeq = a.source, a.made, a.updated, a.tx.Plan.LastNumber, a.tx.Plan.Seq
	if err := a.tx.Copy("imports", []record{*r}); err != nil {
		return fault.While("recording the import", err)
	}
	return fault.While("forgetting old imports", a.tx.Exec(`
		DELETE FROM imports WHERE plan_id = $1 AND id IN (SELECT id FROM imports WHERE plan_id = $1 ORDER BY to_seq DESC OFFSET $2)`, r.PlanID, maxRecords))
}

// recordsOf returns a plan's imports, newest first.
func recordsOf(q db.Reader, planID string) (records []record, _ error) {
	err := q.Select(&records, `SELECT * FROM imports WHERE plan_id = $1 ORDER BY to_seq DESC`, planID)
	return records, fault.While("listing the plan's imports", err)
}

// List returns the latest imports that changed a plan, newest first.
func (s *Service) List(ctx context.Context, by auth.Actor, planID string) (list wire.List[wire.PastImport], _ error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return list, err
	}
	records, err := recordsOf(s.db.With(ctx), planID)
	list.Items = make([]wire.PastImport, len(records))
	for i, r := range records {
		list.Items[i] = r.wire()
	}
	return list, err
}
