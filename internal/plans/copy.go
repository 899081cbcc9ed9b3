package plans

import (
	"cmp"
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/milestones"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// Copy makes a plan with the columns, settings, milestones and saved views of another, and perhaps its tasks. A copy of a
// private plan is private.
func (s *Service) Copy(ctx context.Context, by auth.Actor, id string, in wire.PlanCopy) (wire.Plan, error) {
	source, err := journal.ReadPlan(ctx, s.db.Querier, by, id)
	if err := cmp.Or(err, by.CanEverywhere(wire.RoleMember)); err != nil {
		return wire.Plan{}, err
	}
	if in.Tasks {
		if err := by.CanCopyOut(source.ID, source.Private); err != nil {
			return wire.Plan{}, err
		}
	}
	defer s.auth.Changed(ctx)
	return journal.Create(ctx, s.journal, by, func(tx *journal.Tx) (none wire.Plan, err error) {
		if _, err = Found(tx, source.Private); err != nil {
			return none, err
		}
		if err := describe(&tx.Plan, wire.Set(in.Name), wire.Set(source.Description)); err != nil {
			return none, err
		}
		for _, column := range source.Columns {
			column.ID, column.Implicit = ident.New(), false
			tx.Plan.Columns = append(tx.Plan.Columns, column)
		}
		tx.Plan.Policy = source.Policy
		tx.Plan.Policy.Joined = "" // only a server's admin lends a plan a forge's token
		if tx.Plan.Policy.Paused = false; !by.Trusted() {
			tx.Plan.Policy.AgentsApprove = false
			if err := tx.Plan.Policy.CheckGivesNoOrders(); err != nil {
				return none, err
			}
		}
		tx.Announce(wire.PlanCreated)
		err = tx.Exec(`INSERT INTO saved_views SELECT $1, id, name, query, layout FROM saved_views WHERE plan_id = $2`, tx.Plan.ID, id)
		if err == nil {
			err = milestones.CopyAll(tx, id, in.Tasks)
		}
		if err == nil && in.Tasks {
			err = tasks.CopyAll(tx, source)
		}
		return tx.Plan.Wire(), err
	})
}
