package runs

import (
	"context"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/journal"
)

// writeToRun is journal.Once for a write that locks a run, and not its plan. A long write may hold many of a plan's runs, so
// such writes have few connections for each plan, and leave some for plans' own writes.
func writeToRun[T any](ctx context.Context, s *Service, by auth.Actor, r head, change func(*journal.Tx) (T, error)) (none T, _ error) {
	for _, line := range []db.Line{{Kind: "runs of " + r.PlanID, Seats: 4}, {Kind: "runs", Seats: 8}} {
		leave, err := s.db.TakeSeat(ctx, line)
		if err != nil {
			return none, err
		}
		defer leave()
	}
	return journal.Once(ctx, s.journal, by, change)
}
