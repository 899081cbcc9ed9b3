package costs

import (
	"context"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/tasks/store"
)

// CatchUp estimates the runs that a new price has missed, because they reported at that moment or its server stopped.
func (s *Service) CatchUp(ctx context.Context) error { return s.reprice(ctx, store.HasPrice) }

// reprice brings the estimates of the runs r that meet a condition up to date, and then holds tasks to their budgets.
func (s *Service) reprice(ctx context.Context, condition string, args ...any) error {
	// A plan's writes lock runs too. So that none can deadlock with this, it never waits for one run while it holds another.
	const many, oneThatIsBusy = `LIMIT 2000 FOR NO KEY UPDATE SKIP LOCKED`, `LIMIT 1`
	mispriced := `SELECT id FROM runs r WHERE ` + condition + ` AND ` + store.Mispriced + ` `
	for {
		left, err := s.db.Find(ctx, new(string), mispriced+`LIMIT 1`, args...)
		if err != nil {
			return fault.While("looking for runs to estimate", err)
		}
		if !left {
			return s.tasks.StopOverBudget(ctx)
		}
		for _, some := range []string{many, oneThatIsBusy} {
			if err := s.db.Exec(ctx, store.Reprice+`id = ANY (ARRAY(`+mispriced+some+`))`, args...); err != nil {
				return fault.While("estimating the cost of runs", err)
			}
		}
	}
}
