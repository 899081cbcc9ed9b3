package runs

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
)

// ReachedCap is a plan whose agents take no more cards today.
type ReachedCap struct {
	Plan journal.Plan
	board.Obstacle
}

// DailyCap returns the cap for the day that a plan has reached, or nil. The caller has read the plan as its actor.
func (s *Service) DailyCap(ctx context.Context, plan journal.Plan) (*board.Obstacle, error) {
	if plan.Archived || !plan.Policy.CappedDaily() {
		return nil, nil
	}
	today, err := spent(plan.ID, s.db.With(ctx))
	return board.Situation{Policy: plan.Policy, Spent: today}.DailyCap(), fault.While("adding up today's runs", err)
}

// DailyCaps is DailyCap for each plan that the actor sees.
func (s *Service) DailyCaps(ctx context.Context, by auth.Actor) (reached []ReachedCap, err error) {
	var plans []journal.PlanRow
	err = s.db.Select(ctx, &plans, `SELECT id, name, policy, columns FROM plans WHERE NOT archived AND `+auth.InScope("id", "$1")+` ORDER BY name`, by.Scope())
	if err != nil {
		return nil, fault.While("reading the plans' caps", err)
	}
	for _, row := range plans {
		plan := row.Plan()
		obstacle, err := s.DailyCap(ctx, plan)
		if err != nil {
			return nil, err
		}
		if obstacle != nil {
			reached = append(reached, ReachedCap{plan, *obstacle})
		}
	}
	return reached, nil
}

// DailyCapOf is DailyCap for a plan's id.
func (s *Service) DailyCapOf(ctx context.Context, by auth.Actor, planID string) (*board.Obstacle, error) {
	plan, err := journal.ReadPlan(ctx, s.db.Querier, by, planID)
	if err != nil {
		return nil, err
	}
	return s.DailyCap(ctx, plan)
}
