package journal

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/wire"
)

// Counts maps a column's id to its number of unarchived tasks. It is kept, not counted, so that
// reading it costs the same in any plan.
type Counts map[string]int

// Plan is a plan's row.
type Plan struct {
	ID          string
	Name        string
	Description string
	Columns     board.Columns
	Counts      Counts
	Policy      board.Policy
	LastNumber  int
	Seq         int64
	Epoch       int
	Archived    bool
	Private     bool
	CreatedAt   time.Time
	UpdatedAt   time.Time
}

// Wire returns the plan as callers see it.
func (p Plan) Wire() wire.Plan {
	plan := wire.Plan{
		ID: p.ID, Name: p.Name, Description: p.Description, Seq: p.Seq, Epoch: p.Epoch, Columns: p.Columns,
		Paused: p.Policy.Paused, AgentsApprove: p.Policy.AgentsApprove, Caps: p.Policy.Caps(), Workflow: p.Policy.Workflow(),
		Archived: p.Archived, Private: p.Private, CreatedAt: p.CreatedAt, UpdatedAt: p.UpdatedAt,
		EffortPerDay: p.Policy.DailyEffort(), Calendar: p.Policy.Calendar.Wire(), JoinedRepos: p.Policy.Joined.Names(),
	}
	for _, column := range p.Columns {
		plan.Total += p.Counts[column.ID]
		if column.Kind == wire.KindDone {
			plan.Done += p.Counts[column.ID]
		}
	}
	return plan
}

// Announce emits an event that says what the plan is set to from now on.
func (tx *Tx) Announce(event wire.EventType) {
	plan := tx.Plan
	_ = tx.EmitData(event, "", wire.PlanSettings{ // checked settings always encode
		Name: plan.Name, Description: plan.Description, Columns: plan.Columns, Archived: plan.Archived, Private: plan.Private,
		Paused: plan.Policy.Paused, AgentsApprove: plan.Policy.AgentsApprove, Caps: plan.Policy.Caps(), Workflow: plan.Policy.Workflow(),
		EffortPerDay: plan.Policy.DailyEffort(), Calendar: plan.Policy.Calendar.Wire(), JoinedRepos: plan.Policy.Joined.Names(),
	})
}

// SameSettings reports whether two plans differ in nothing that a person sets.
func (p Plan) SameSettings(other Plan) bool {
	return p.Name == other.Name && p.Description == other.Description && p.Archived == other.Archived && p.Private == other.Private &&
		p.Policy == other.Policy && slices.Equal(p.Columns, other.Columns)
}

func (p Plan) clone() Plan {
	p.Columns, p.Counts = slices.Clone(p.Columns), maps.Clone(p.Counts)
	return p
}

// PlanFields selects a PlanRow.
const PlanFields = `id, name, description, columns, counts, policy, last_number, seq, epoch, archived, private, created_at, updated_at`

// PlanRow is a plan as it is scanned.
type PlanRow struct {
	ID          string                   `db:"id"`
	Name        string                   `db:"name"`
	Description string                   `db:"description"`
	Columns     db.Common[board.Columns] `db:"columns"`
	Counts      db.JSON[Counts]          `db:"counts"`
	Policy      db.Common[board.Policy]  `db:"policy"`
	LastNumber  int                      `db:"last_number"`
	Seq         int64                    `db:"seq"`
	Epoch       int                      `db:"epoch"`
	Archived    bool                     `db:"archived"`
	Private     bool                     `db:"private"`
	CreatedAt   time.Time                `db:"created_at"`
	UpdatedAt   time.Time                `db:"updated_at"`
}

// Size implements db.Sized.
func (r PlanRow) Size() int { return len(r.Description) }

// Plan returns the row's plan.
func (r PlanRow) Plan() Plan {
	return Plan{
		ID: r.ID, Name: r.Name, Description: r.Description, Columns: slices.Clone(r.Columns.V), Counts: r.Counts.V, Policy: r.Policy.V,
		LastNumber: r.LastNumber, Seq: r.Seq, Epoch: r.Epoch, Archived: r.Archived, Private: r.Private,
		CreatedAt: r.CreatedAt.UTC(), UpdatedAt: r.UpdatedAt.UTC(),
	}
}

// ReadPlan returns a plan that the actor may see, without locking it.
func ReadPlan(ctx context.Context, q db.Querier, by auth.Actor, id string) (Plan, error) {
	return ReadPlanAs(ctx, q, by, wire.RoleViewer, id)
}

// ReadPlanAs is ReadPlan for a read that needs a role.
func ReadPlanAs(ctx context.Context, q db.Querier, by auth.Actor, role wire.Role, id string) (Plan, error) {
	if !ident.Valid(id) {
		return Plan{}, fault.NotFound("plan")
	}
	if err := by.Can(role, id); err != nil {
		return Plan{}, err
	}
	var row PlanRow
	found, err := q.Find(ctx, &row, `SELECT `+PlanFields+` FROM plans WHERE id = $1`, id)
	if err == nil && !found {
		err = fault.NotFound("plan")
	}
	return row.Plan(), err
}
