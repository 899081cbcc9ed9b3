package team

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/planner/outlook"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Outlook says when some of a plan's tasks will be done, and what they will cost.
func (s *Service) Outlook(ctx context.Context, by auth.Actor, planID string, query wire.OutlookQuery) (out wire.Outlook, err error) {
	if err := checkOutlookQuery(query); err != nil {
		return out, err
	}
	err = s.withHistory(ctx, by, planID, query, func(h *history) {
		out = outlook.Forecast(h.Plan, outlook.Question{Seed: query.Seed, Due: cmp.Or(query.Due, h.milestoneDue, h.lastDue())})
		if h.undated > 0 {
			out.Notes = append(out.Notes, fmt.Sprintf("That leaves out %s that arrived done, with no date of completion.", say.Count(h.undated, "card")))
		}
		if h.plan.Policy.Paused && out.Trials > 0 {
			out.Notes = append(out.Notes, "The plan is paused. These dates hold if it goes on now.")
		}
	})
	return out, err
}

// OutlookRecord says how the outlook would have done at past dates of a plan.
func (s *Service) OutlookRecord(ctx context.Context, by auth.Actor, planID string) (record wire.OutlookRecord, err error) {
	err = s.withHistory(ctx, by, planID, wire.OutlookQuery{}, func(h *history) { record = outlook.Record(h.Plan) })
	return record, err
}

func checkOutlookQuery(query wire.OutlookQuery) error {
	if _, err := time.Parse(time.DateOnly, query.Due); err != nil && query.Due != "" {
		return fault.Invalid("due", "invalid_value", "must be a date such as 2027-01-31")
	}
	return cmp.Or(input.CheckStorable("label", query.Label), input.CheckStorable("doc", query.Doc),
		input.CheckStorable("parent_id", query.ParentID), input.CheckStorable("milestone", query.Milestone))
}

// withHistory reads a plan's history, and works on it with no connection held.
func (s *Service) withHistory(ctx context.Context, by auth.Actor, planID string, scope wire.OutlookQuery, work func(*history)) error {
	if _, err := journal.ReadPlan(ctx, s.db.Querier, by, planID); err != nil {
		return err
	}
	done, err := s.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer done()
	if err := s.charts.Prepare(ctx, planID); err != nil {
		return err
	}
	var h *history
	err = s.db.Snapshot(ctx, func(q db.Querier) error {
		plan, err := journal.ReadPlan(ctx, q, by, planID)
		if err != nil {
			return err
		}
		if err := checkScope(q.With(ctx), planID, scope); err != nil {
			return err
		}
		h, err = readHistory(ctx, q, plan, scope)
		return err
	})
	if err == nil {
		work(h)
	}
	return err
}

// checkScope refuses a document or a parent that the plan does not have, whose outlook would say that nothing is left.
func checkScope(r db.Reader, planID string, scope wire.OutlookQuery) error {
	for _, named := range []struct{ field, value, noun, query string }{
		{"doc", scope.Doc, "document", `SELECT true FROM docs WHERE plan_id = $1 AND name = $2`},
		{"parent_id", scope.ParentID, "task", `SELECT true FROM tasks WHERE plan_id = $1 AND id = $2`},
	} {
		if named.value == "" {
			continue
		}
		found, err := r.Find(new(bool), named.query, planID, named.value)
		if err != nil || !found {
			return cmp.Or[error](err, fault.Invalid(named.field, "invalid_value", "the plan has no %s %s; name one that it has", named.noun, say.Quote(named.value)))
		}
	}
	return nil
}

// lastDue returns the latest date on which a wanted task is due, if any is.
func (h *history) lastDue() (due string) {
	for _, row := range h.rows {
		if row.Wanted {
			due = max(due, row.Due)
		}
	}
	return due
}

// Scopes are the labels and the documents that have open cards, up to maxScopes of each.
type Scopes struct{ Labels, Docs []string }

const maxScopes = 500

// Scopes returns what a plan's outlook can be narrowed to.
func (s *Service) Scopes(ctx context.Context, by auth.Actor, planID string) (scopes Scopes, err error) {
	err = s.view(ctx, by, planID, func(r db.Reader, plan journal.Plan) error {
		const open = ` FROM tasks WHERE column_id = ANY ($1) AND NOT archived`
		return cmp.Or(
			r.Select(&scopes.Labels, `SELECT DISTINCT unnest(labels)`+open+` ORDER BY 1 LIMIT $2`, openColumns(plan), maxScopes),
			r.Select(&scopes.Docs, `SELECT DISTINCT doc`+open+` AND doc IS NOT NULL ORDER BY 1 LIMIT $2`, openColumns(plan), maxScopes))
	})
	return scopes, err
}
