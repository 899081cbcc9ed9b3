package queries

import (
	"context"
	"fmt"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Matching is the cards that pass a filter, whether a page has loaded them or not.
type Matching struct {
	Total int `json:"total"`
	// Counts is by the id of a column.
	Counts map[string]int `json:"counts"`
	// IDs has as many of them as one edit can take.
	IDs []string `json:"ids"`
}

// Matching counts the cards that pass a filter. Its cost grows with the plan.
func (s *Service) Matching(ctx context.Context, by auth.Actor, planID string, filter wire.TaskFilter) (Matching, error) {
	matching := Matching{Counts: map[string]int{}, IDs: []string{}}
	var columns []struct {
		ID    string         `db:"column_id"`
		Size  int            `db:"size"`
		First pq.StringArray `db:"first"`
	}
	_, err := s.view(ctx, by, planID, func(q db.Querier, _ *View) error {
		where, err := conditionsOf(filter)
		if err != nil {
			return err
		}
		where.add(`t.plan_id = ?`, planID)
		return fault.While("counting the cards that match", q.Select(ctx, &columns, fmt.Sprintf(`
			SELECT t.column_id, count(*) AS size, (array_agg(t.id ORDER BY t.rank, t.number))[1:%d] AS first
			FROM tasks t WHERE %s GROUP BY 1 ORDER BY 1`, board.MaxBatch, where.sql()), where.args...))
	})
	for _, column := range columns {
		matching.Total += column.Size
		matching.Counts[column.ID] = column.Size
		matching.IDs = append(matching.IDs, column.First...)
	}
	matching.IDs = matching.IDs[:min(len(matching.IDs), board.MaxBatch)]
	return matching, err
}
