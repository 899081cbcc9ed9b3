package plans

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxViews      = 100
	maxQueryBytes = 4 << 10
)

// Views lists all of a plan's saved views, by name.
func (s *Service) Views(ctx context.Context, by auth.Actor, id string) (wire.List[wire.SavedView], error) {
	list := wire.List[wire.SavedView]{Items: []wire.SavedView{}}
	_, err := journal.ReadPlan(ctx, s.db.Querier, by, id)
	if err == nil {
		err = s.db.Select(ctx, &list.Items, `SELECT id, name, query, layout FROM saved_views WHERE plan_id = $1 ORDER BY lower(name)`, id)
	}
	return list, err
}

// SaveView keeps a view for everyone on the plan, in place of any with its name.
func (s *Service) SaveView(ctx context.Context, by auth.Actor, id string, in wire.NewSavedView) (wire.SavedView, error) {
	return journal.Write(ctx, s.journal, journal.Access{By: by, PlanID: id, Role: wire.RoleMember}, func(tx *journal.Tx) (view wire.SavedView, err error) {
		view.Layout = cmp.Or(in.Layout, wire.LayoutBoard)
		view.Name, err = input.CleanName("name", in.Name)
		err = cmp.Or(err, input.CheckText("query", in.Query, maxQueryBytes), input.CheckChoice("layout", view.Layout, []wire.Layout{wire.LayoutBoard, wire.LayoutList}))
		if err != nil {
			return view, err
		}
		query, err := url.ParseQuery(strings.TrimPrefix(in.Query, "?"))
		if err != nil {
			return view, fault.Invalid("query", "invalid_value", "must be a query string, such as label=bug&lanes=assignee")
		}
		view.Query = query.Encode()
		err = tx.ExecReturning(&view.ID, `
			INSERT INTO saved_views (plan_id, id, name, query, layout)
			SELECT $1, $2, $3, $4, $5 WHERE (SELECT count(*) FROM saved_views WHERE plan_id = $1 AND name <> $3) < $6
			ON CONFLICT (plan_id, name) DO UPDATE SET query = $4, layout = $5
			RETURNING id`, id, ident.New(), view.Name, view.Query, view.Layout, maxViews)
		if err == nil && view.ID == "" {
			err = fault.Invalid("name", "too_many", "would be one more than the %d views that a plan keeps; delete one first", maxViews)
		}
		return view, err
	})
}

// DeleteView deletes a saved view.
func (s *Service) DeleteView(ctx context.Context, by auth.Actor, id, viewID string) (wire.SavedView, error) {
	return journal.Write(ctx, s.journal, journal.Access{By: by, PlanID: id, Role: wire.RoleMember}, func(tx *journal.Tx) (view wire.SavedView, err error) {
		if ident.Valid(viewID) {
			err = tx.ExecReturning(&view, `DELETE FROM saved_views WHERE plan_id = $1 AND id = $2 RETURNING id, name, query, layout`, id, viewID)
		}
		if err == nil && view.ID == "" {
			err = fault.NotFound("view")
		}
		return view, err
	})
}
