package team

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/runs"
	"github.com/planboard-dev/planboard/wire"
)

// PlansToSettle lists the plans in which a negotiation's deadline has passed, by the database's clock, or in which
// a run has given back a resource that someone waits for.
func (s *Service) PlansToSettle(ctx context.Context) (planIDs []string, failed error) {
	var plans []struct {
		ID  string `db:"plan_id"`
		Due bool   `db:"due"`
	}
	err := s.db.Select(ctx, &plans, `
		SELECT plan_id, bool_or(deadline <= now()) AS due FROM negotiations
		WHERE live AND (deadline <= now() OR body ->> 'kind' = 'lease' AND body ->> 'state' = 'open')
		GROUP BY plan_id`)
	if err != nil {
		return nil, err
	}
	for _, plan := range plans {
		if !plan.Due {
			resources, err := runs.Resources(plan.ID, s.db.With(ctx))
			if failed = errors.Join(failed, err); !slices.ContainsFunc(resources, func(r wire.Resource) bool { return len(r.Waiting) > 0 && spare(r) > 0 }) {
				continue
			}
		}
		planIDs = append(planIDs, plan.ID)
	}
	return planIDs, failed
}

// Settle ends a plan's negotiations that are due and grants its free resources, unless the plan is locked. Any number
// of servers may call it at once: each looks again under the plan's lock.
func (s *Service) Settle(ctx context.Context, planID string) error {
	return journal.TryAsServer(ctx, s.journal, planID, settle)
}

func settle(tx *journal.Tx) error {
	var due []negotiationRow
	if err := tx.Select(&due, `SELECT seq, body FROM negotiations WHERE plan_id = $1 AND live AND deadline <= $2 ORDER BY seq`, tx.Plan.ID, tx.Now); err != nil {
		return err
	}
	for _, row := range due {
		if err := row.negotiation().lapse(tx); err != nil {
			return err
		}
	}
	return grant(tx)
}

func (n *negotiation) lapse(tx *journal.Tx) error {
	var outcome string
	switch {
	case n.Kind == wire.AnAuction:
		return n.closeAuction(tx)
	case n.Kind == wire.AnOffer:
		outcome = "the offer to " + n.To + " expired with no answer"
	case n.Kind == wire.AVote:
		outcome = fmt.Sprintf("the proposal expired with %d of the %d votes that it needed", n.votes(true), n.Quorum)
	case n.State == wire.NegotiationHeld:
		outcome = fmt.Sprintf("%s's lease on %s has run out", n.From, n.Resource)
	default:
		outcome = fmt.Sprintf("%s's turn at %s did not come in time", n.From, n.Resource)
	}
	return n.conclude(tx, wire.NegotiationExpired, outcome)
}
