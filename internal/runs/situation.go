package runs

import (
	"cmp"
	"context"
	"time"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

func situationOf(plan journal.Plan, now time.Time, q db.Reader) (situation board.Situation, err error) {
	situation = board.Situation{Policy: plan.Policy, Now: now}
	if review, ok := plan.Columns.For(wire.KindReview); ok && review.WIPLimit > 0 && plan.Counts[review.ID] >= review.WIPLimit {
		situation.FullReview = review.Name
	}
	if active, ok := plan.Columns.FirstOf(wire.KindActive); ok && active.WIPLimit > 0 && plan.Counts[active.ID] >= active.WIPLimit {
		situation.FullActive = active.Name
	}
	if plan.Policy.Metered() {
		situation.Spent, err = spent(plan.ID, q)
	}
	return situation, err
}

type spentRow struct {
	Running int                `db:"running"`
	Cost    db.JSON[wire.Cost] `db:"cost"`
}

func (r spentRow) spent() wire.Spent {
	cost := r.Cost.V
	return wire.Spent{
		Running: r.Running, Tokens: cost.Tokens, CostUSD: *cmp.Or(cost.CostUSD, new(0.0)),
		Unpriced: cost.Unpriced, Estimated: cost.Estimated, Incomplete: cost.Incomplete,
	}
}

// spent leaves out the runs that call no model.
func spent(planID string, q db.Reader) (wire.Spent, error) {
	var sums spentRow
	_, err := q.Find(&sums, `
		SELECT (SELECT count(*) FROM runs WHERE plan_id = $1 AND outcome IS NULL AND `+store.CallsModel+`) AS running, `+store.TotalCost+` AS cost
		FROM runs WHERE plan_id = $1 AND started_at >= date_trunc('day', now(), 'UTC')`, planID)
	return sums.spent(), err
}

// Spent returns what a plan's runs are using.
func (s *Service) Spent(ctx context.Context, by auth.Actor, planID string) (wire.Spent, error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return wire.Spent{}, err
	}
	return spent(planID, s.db.With(ctx))
}

// Diagnostics says why each of a plan's tasks that is queued, blocked or in review is not being worked on.
func (s *Service) Diagnostics(ctx context.Context, by auth.Actor, planID string, paging wire.Paging) (list wire.List[wire.Diagnosis], err error) {
	stuck, err := s.queries.Standing(ctx, by, planID, waitingStates, paging)
	if err != nil {
		return list, err
	}
	list.Next = stuck.Next
	list.Items, err = s.Diagnose(ctx, by, planID, stuck.Items...)
	return list, err
}

var waitingStates = []wire.State{wire.StateWaiting, wire.StateReady, wire.StateReview, wire.StateBlocked}

// Diagnose says why each of the given tasks of a plan is not being worked on.
func (s *Service) Diagnose(ctx context.Context, by auth.Actor, planID string, tasks ...wire.Task) ([]wire.Diagnosis, error) {
	plan, err := journal.ReadPlan(ctx, s.db.Querier, by, planID)
	if err != nil {
		return nil, err
	}
	var world struct {
		Now    time.Time      `db:"now"`
		People pq.StringArray `db:"people"`
	}
	if _, err := s.db.Find(ctx, &world, `SELECT now(), ARRAY(SELECT name FROM people) AS people`); err != nil {
		return nil, err
	}
	situation, err := situationOf(plan, world.Now, s.db.With(ctx))
	if err != nil {
		return nil, err
	}
	if situation.Exhausted, err = exhausted(planID, s.db.With(ctx)); err != nil {
		return nil, err
	}
	team, err := s.agents.Team(ctx, planID)
	found := make([]wire.Diagnosis, len(tasks))
	for i, task := range tasks {
		why := situation.Explain(task, team, world.People)
		found[i] = wire.Diagnosis{TaskID: task.ID, Number: task.Number, Title: task.Title, State: task.State, Code: why.Code, Detail: why.Detail, Fix: why.Fix}
	}
	return found, err
}
