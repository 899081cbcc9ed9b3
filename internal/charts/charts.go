// Package charts works out a plan's numbers from its log and its runs, and the overview of all plans.
//
// The log's totals are stored up to a cursor, which follows it lazily. A reader adds the events after the cursor, so
// charts are current wherever that stands, and a write does nothing for them.
package charts

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/plans"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/tasks/store"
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
	log   *slog.Logger
	steps singleflight.Group // by plan
}

// New returns a Service.
func New(database *db.DB, p *plans.Service, log *slog.Logger) *Service {
	return &Service{db: database, plans: p, log: log}
}

// Read returns a plan's charts over its last days, or over 30 for 0. They count the tasks that the filter
// admits now.
func (s *Service) Read(ctx context.Context, by auth.Actor, planID string, days int, filter wire.ShareFilter) (charts wire.Charts, err error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return charts, err
	}
	if days, err = input.Within("days", 1, maxDays)(cmp.Or(days, defaultDays)); err != nil {
		return charts, err
	}
	if err := s.Prepare(ctx, planID); err != nil {
		return charts, err
	}
	sheet := &sheet{period: period{days: days, now: time.Now()}, totals: totals{}}
	err = s.db.Snapshot(ctx, func(q db.Querier) error {
		at, err := readPosition(ctx, q, planID)
		if err != nil {
			return err
		}
		if filter.Empty() {
			return sheet.readWhole(ctx, q, at)
		}
		return sheet.readFiltered(ctx, q, at, filter)
	})
	if err != nil {
		return charts, err
	}
	charts = sheet.measure()
	if err := s.name(ctx, charts.CycleTime.Items, charts.Ageing.Items); err != nil {
		return charts, err
	}
	charts.Agents, err = s.agents(ctx, planID, sheet.start(), filter)
	return charts, err
}

// readWhole starts from the stored totals, so its cost does not grow with the log.
func (s *sheet) readWhole(ctx context.Context, q db.Querier, at position) (err error) {
	if s.totals, err = readTotals(ctx, q, at.PlanID, s.firstDay()); err != nil {
		return err
	}
	changed, err := advance(ctx, q, at, s.totals)
	if err != nil {
		return err
	}
	if err := readLists(ctx, q, at.PlanID, s, changed); err != nil {
		return err
	}
	for _, c := range changed {
		s.list(c)
	}
	return nil
}

// readFiltered adds up the cards that the filter admits.
func (s *sheet) readFiltered(ctx context.Context, q db.Querier, at position, filter wire.ShareFilter) error {
	var admitted []string
	err := q.Select(ctx, &admitted, `SELECT id FROM tasks t WHERE plan_id = $5 AND `+queries.Admitted, queries.Admitting(filter, at.PlanID)...)
	if err != nil {
		return err
	}
	return eachCurrentCard(ctx, q, at, admitted, func(c *card) {
		s.totals.add(c)
		s.list(c)
	})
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
	var rows []struct {
		wire.AgentRecord
		Cost db.JSON[wire.Cost] `db:"cost"`
	}
	err := s.db.Select(ctx, &rows, `
		SELECT *, completed::float8 / nullif(completed + failed, 0) AS success_rate FROM (
			SELECT r.agent, count(*) AS runs,
			       count(*) FILTER (WHERE outcome = 'completed') AS completed,
			       count(*) FILTER (WHERE `+store.Failed+`) AS failed,
			       count(*) FILTER (WHERE attempt > 1) AS retries,
			       `+store.TotalCost+` AS cost
			FROM runs r JOIN tasks t ON t.id = r.task_id
			WHERE r.plan_id = $5 AND started_at >= $6 AND kind = 'work' AND outcome IS NOT NULL AND `+queries.Admitted+`
			GROUP BY r.agent) sums
		ORDER BY runs DESC, agent LIMIT $7`, queries.Admitting(filter, planID, since, maxAgents)...)
	records := make([]wire.AgentRecord, len(rows))
	for i, r := range rows {
		cost := r.Cost.V
		r.CostUSD, r.Unpriced, r.Estimated, r.Incomplete = cost.CostUSD, cost.Unpriced, cost.Estimated, cost.Incomplete
		records[i] = r.AgentRecord
	}
	return records, err
}
