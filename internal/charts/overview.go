package charts

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/wire"
)

// Overview returns a page of the plans that the actor sees, each with where its tasks stand.
func (s *Service) Overview(ctx context.Context, by auth.Actor, paging wire.Paging) (list wire.List[wire.PlanSummary], err error) {
	plans, err := s.plans.List(ctx, by, wire.ArchivedNo, paging)
	if err != nil {
		return list, err
	}
	list = wire.List[wire.PlanSummary]{Items: make([]wire.PlanSummary, len(plans.Items)), Next: plans.Next}
	var ids []string
	for i, plan := range plans.Items {
		ids, list.Items[i] = append(ids, plan.ID), wire.PlanSummary{ID: plan.ID, Name: plan.Name, Paused: plan.Paused}
	}
	var rows []struct {
		Place   int        `db:"place"`
		State   wire.State `db:"state"`
		Tasks   int        `db:"tasks"`
		Overdue int        `db:"overdue"`
		Recent  int        `db:"recent"`
	}
	err = s.db.Select(ctx, &rows, `
		SELECT place - 1 AS place, counted.* FROM unnest($1::text[]) WITH ORDINALITY AS asked (id, place), LATERAL (
			SELECT state, count(*) FILTER (WHERE NOT archived) AS tasks,
			       count(*) FILTER (WHERE NOT archived AND state <> 'done' AND due < (now() AT TIME ZONE 'UTC')::date) AS overdue,
			       count(*) FILTER (WHERE state = 'done' AND done_at > now() - interval '7 days') AS recent
			FROM tasks WHERE plan_id = asked.id GROUP BY state) counted`, ids)
	tallies := make([]tally, len(ids))
	for _, r := range rows {
		summary := &list.Items[r.Place]
		tallies[r.Place][stages[r.State]] += r.Tasks
		summary.Stages = tallies[r.Place].wire()
		summary.Total, summary.Overdue, summary.DoneLastWeek = summary.Total+r.Tasks, summary.Overdue+r.Overdue, summary.DoneLastWeek+r.Recent
		if r.State == wire.StateRunning {
			summary.Running = r.Tasks
		}
	}
	return list, err
}
