// Package charts works out a plan's numbers from its log and its runs, and the overview of all plans.
package charts

import (
	"cmp"
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/plans"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/wire"
)

const (
	defaultDays = 30
	maxDays     = 366
	maxAgents   = 100
)

// Service reads charts.
type Service struct {
	db    *db.DB
	plans *plans.Service
	cache *cache
}

// New returns a Service.
func New(database *db.DB, p *plans.Service) *Service {
	return &Service{db: database, plans: p, cache: newCache()}
}

// Read returns a plan's charts over its last days, or over 30 for 0. They count the tasks that the filter
// admits now.
func (s *Service) Read(ctx context.Context, by auth.Actor, planID string, days int, filter wire.ShareFilter) (charts wire.Charts, err error) {
	plan, err := journal.ReadPlan(ctx, s.db.Querier, by, planID)
	if err != nil {
		return charts, err
	}
	if days, err = input.Within("days", 1, maxDays)(cmp.Or(days, defaultDays)); err != nil {
		return charts, err
	}
	steps, ids, err := s.cache.read(ctx, s.db.Querier, plan)
	if err != nil {
		return charts, err
	}
	only, err := s.admitted(ctx, planID, filter)
	if err != nil {
		return charts, err
	}
	now := time.Now()
	charts = measure(steps, ids, only, days, now)
	if err := s.name(ctx, charts.CycleTime.Items, charts.Ageing.Items); err != nil {
		return charts, err
	}
	charts.Agents, err = s.agents(ctx, planID, firstDay(days, now), filter)
	return charts, err
}

// admitted returns nil for a filter that admits every task.
func (s *Service) admitted(ctx context.Context, planID string, filter wire.ShareFilter) (only map[taskKey]bool, err error) {
	if filter.Empty() {
		return nil, nil
	}
	var ids []string
	err = s.db.Select(ctx, &ids, `SELECT id FROM tasks t WHERE plan_id = $4 AND number > 0 AND `+queries.Admitted, queries.Admitting(filter, planID)...)
	only = make(map[taskKey]bool, len(ids))
	for _, id := range ids {
		only[keyOf(id)] = true
	}
	return only, err
}

// name fills in what the tasks are called now.
func (s *Service) name(ctx context.Context, lists ...[]wire.TimedTask) error {
	var ids []string
	items := map[string]*wire.TimedTask{}
	for _, list := range lists {
		for i, item := range list {
			ids, items[item.TaskID] = append(ids, item.TaskID), &list[i]
		}
	}
	var rows []struct {
		ID     string     `db:"id"`
		Number int        `db:"number"`
		Title  string     `db:"title"`
		State  wire.State `db:"state"`
	}
	err := s.db.Select(ctx, &rows, `SELECT id, number, title, state FROM tasks WHERE id = ANY ($1)`, ids)
	for _, r := range rows {
		item := items[r.ID]
		item.Number, item.Title, item.State = r.Number, r.Title, r.State
	}
	return err
}

// agents reads runs, not the log, which has no costs.
func (s *Service) agents(ctx context.Context, planID string, since time.Time, filter wire.ShareFilter) ([]wire.AgentRecord, error) {
	records := []wire.AgentRecord{}
	err := s.db.Select(ctx, &records, `
		SELECT *, completed::float8 / nullif(completed + failed, 0) AS success_rate FROM (
			SELECT r.agent, count(*) AS runs,
			       count(*) FILTER (WHERE outcome = 'completed') AS completed,
			       count(*) FILTER (WHERE outcome NOT IN ('completed', 'blocked', 'cancelled', 'rate_limited')) AS failed,
			       count(*) FILTER (WHERE attempt > 1) AS retries,
			       round(sum(cost_usd::numeric), 6) AS cost_usd, count(*) - count(cost_usd) AS unpriced
			FROM runs r JOIN tasks t ON t.id = r.task_id
			WHERE r.plan_id = $4 AND attempt > 0 AND started_at >= $5 AND kind = 'work' AND outcome IS NOT NULL AND `+queries.Admitted+`
			GROUP BY r.agent) sums
		ORDER BY runs DESC, agent LIMIT $6`, queries.Admitting(filter, planID, since, maxAgents)...)
	return records, err
}
