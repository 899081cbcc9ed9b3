package plans

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

const boardsInPage = 100

// Get returns a plan, archived or not.
func (s *Service) Get(ctx context.Context, by auth.Actor, id string) (wire.Plan, error) {
	plan, err := journal.ReadPlan(ctx, s.db.Querier, by, id)
	return plan.Wire(), err
}

// List returns a page of the plans that the actor may see, oldest first.
func (s *Service) List(ctx context.Context, by auth.Actor, archived wire.Archived, paging wire.Paging) (list wire.List[wire.Plan], err error) {
	var after string
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	rows, more, err := selectPlans(ctx, s.db.Querier, by, archived, after, limit)
	return pager.ListOf(rows, more,
		func(r journal.PlanRow) wire.Plan { return r.Plan().Wire() },
		func(r journal.PlanRow) string { return r.ID }), err
}

func selectPlans(ctx context.Context, q db.Querier, by auth.Actor, choice wire.Archived, after string, limit int) ([]journal.PlanRow, bool, error) {
	if err := by.Has(wire.RoleViewer); err != nil {
		return nil, false, err
	}
	archived, live, err := input.ReadArchived(choice)
	if err != nil {
		return nil, false, err
	}
	return db.SelectPage[journal.PlanRow](ctx, q, db.Page{Rows: limit, Bytes: pager.MaxBytes}, `
		SELECT `+journal.PlanFields+` FROM plans
		WHERE `+auth.InScope("id", "$1")+`
		  AND (archived AND $2 OR NOT archived AND $3)
		  AND ($4 = '' OR (created_at, id) > (SELECT created_at, id FROM plans WHERE id = $4))
		ORDER BY created_at, id
		LIMIT $5`, by.Scope(), archived, live, after, limit+1)
}

// Board returns a plan and up to limit tasks of each column, all as of the board's seq.
func (s *Service) Board(ctx context.Context, by auth.Actor, id string, limit int) (snapshot wire.Board, err error) {
	if limit, err = pager.Read(wire.Paging{Limit: limit}, nil); err != nil {
		return snapshot, err
	}
	err = s.db.Snapshot(ctx, func(q db.Querier) error {
		plan, err := journal.ReadPlan(ctx, q, by, id)
		if err == nil {
			snapshot, _, err = queries.Board(ctx, q, plan, db.Page{Rows: limit, Bytes: pager.MaxBytes})
		}
		return err
	})
	return snapshot, err
}

// Boards returns a page of the boards that the actor may see. The limit is for each column.
func (s *Service) Boards(ctx context.Context, by auth.Actor, paging wire.Paging) (list wire.List[wire.Board], err error) {
	var after string
	limit, err := pager.Read(paging, &after)
	if err != nil {
		return list, err
	}
	err = s.db.Snapshot(ctx, func(q db.Querier) error {
		rows, more, err := selectPlans(ctx, q, by, wire.ArchivedNo, after, boardsInPage)
		if err != nil {
			return err
		}
		var boards []wire.Board
		for room := pager.MaxBytes; len(boards) < len(rows) && room > 0; {
			next, bytes, err := queries.Board(ctx, q, rows[len(boards)].Plan(), db.Page{Rows: limit, Bytes: pager.MaxBytes})
			if err != nil {
				return err
			}
			boards, room = append(boards, next), room-bytes
		}
		list = pager.ListOf(boards, more || len(boards) < len(rows),
			func(b wire.Board) wire.Board { return b },
			func(b wire.Board) string { return b.Plan.ID })
		return nil
	})
	return list, err
}
