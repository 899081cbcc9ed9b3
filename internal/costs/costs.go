// Package costs totals what a plan's runs have cost, and keeps the prices by which runs that report only tokens are estimated.
package costs

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Service reads costs, and sets prices.
type Service struct {
	db    *db.DB
	tasks *tasks.Service
}

// New returns a Service.
func New(database *db.DB, t *tasks.Service) *Service { return &Service{db: database, tasks: t} }

// OfTask returns the cost of all a task's runs.
func (s *Service) OfTask(ctx context.Context, by auth.Actor, id string) (wire.Cost, error) {
	q := s.db.With(ctx)
	if _, err := store.PlanOf(q, by, id); err != nil {
		return wire.Cost{}, err
	}
	return store.CostOf(q, id)
}

// List returns a page of a plan's costs. Archived tasks count, and each task counts where it now is.
func (s *Service) List(ctx context.Context, by auth.Actor, planID string, query wire.CostQuery, paging wire.Paging) (wire.Costs, error) {
	var skipped uint32
	limit, err := pager.Read(paging, &skipped)
	if err != nil {
		return wire.Costs{}, err
	}
	costs, err := s.read(ctx, by, planID, query, int(skipped), limit+1)
	if len(costs.Items) > limit {
		costs.Items, costs.Next = costs.Items[:limit], pager.Cursor(int(skipped)+limit)
	}
	return costs, err
}

// All is List with every page.
func (s *Service) All(ctx context.Context, by auth.Actor, planID string, query wire.CostQuery) (wire.Costs, error) {
	return s.read(ctx, by, planID, query, 0, math.MaxInt32)
}

type sumsRow struct {
	Cost   db.JSON[wire.Cost] `db:"cost"`
	Wasted db.JSON[wire.Cost] `db:"wasted"`
}

type groupRow struct {
	Key    string `db:"key"`
	Name   string `db:"name"`
	Number int    `db:"number"`
	sumsRow
}

func (s *Service) read(ctx context.Context, by auth.Actor, planID string, query wire.CostQuery, skipped, limit int) (wire.Costs, error) {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return wire.Costs{}, err
	}
	query.By = cmp.Or(query.By, wire.CostsByTask)
	since, err := parseSince(query.Since)
	if err := cmp.Or(input.CheckChoice("by", query.By, wire.CostGroupings), err); err != nil {
		return wire.Costs{}, err
	}
	var whole sumsRow
	var rows []groupRow
	err = s.db.Snapshot(ctx, func(q db.Querier) error {
		if _, err := q.Find(ctx, &whole, `SELECT `+sums+` FROM runs r WHERE `+counted, planID, since); err != nil {
			return err
		}
		return q.Select(ctx, &rows, groupings[query.By].query(), planID, since, skipped, limit)
	})
	costs := wire.Costs{Items: make([]wire.CostGroup, len(rows)), Total: whole.Cost.V, Wasted: whole.Wasted.V}
	for i, r := range rows {
		costs.Items[i] = wire.CostGroup{Key: r.Key, Name: r.Name, Number: r.Number, Cost: r.Cost.V, Wasted: r.Wasted.V}
	}
	return costs, fault.While("adding up the plan's costs", err)
}

// parseSince returns nil for all time.
func parseSince(text string) (*time.Time, error) {
	if text == "" {
		return nil, nil
	}
	since, err := input.ParseSince(text, time.Now())
	return &since, err
}
