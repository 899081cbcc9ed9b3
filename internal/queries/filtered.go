package queries

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// FilteredBoard returns a board with only the tasks that match, up to limit of each column. The counts stay
// those of the whole columns.
func (s *Service) FilteredBoard(ctx context.Context, by auth.Actor, planID string, filter wire.TaskFilter, limit int) (snapshot wire.Board, err error) {
	err = s.db.Snapshot(ctx, func(q db.Querier) error {
		plan, err := journal.ReadPlan(ctx, q, by, planID)
		if err != nil {
			return err
		}
		snapshot = wire.Board{Plan: plan.Wire(), Seq: plan.Seq}
		columns := plan.Columns
		if filter.Status != "" {
			only, err := columns.Find("status", filter.Status)
			if err != nil {
				return err
			}
			columns = []wire.Column{only}
		}
		for _, column := range columns {
			filter.Status = column.ID
			list, err := listIn(ctx, q, plan, filter, wire.Paging{Limit: limit})
			if err != nil {
				return err
			}
			snapshot.Columns = append(snapshot.Columns, wire.BoardColumn{Column: column, Count: plan.Counts[column.ID], Tasks: list.Items, Next: list.Next})
		}
		return nil
	})
	return snapshot, err
}
