package runs

import (
	"context"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Picks are the task that the SQL picks, and the first that the rules do not stop.
type Picks struct {
	BySQL, ByRules wire.Task
	// Obstacles holds the code of each that the rules met.
	Obstacles []string
}

func (s *Service) PickBothWays(ctx context.Context, planID string, w board.Worker, kind wire.RunKind) (Picks, error) {
	return journal.Write(ctx, s.journal, journal.AsAdmin(auth.Server, planID), func(tx *journal.Tx) (picks Picks, err error) {
		situation, err := situationOf(tx.Plan, tx.Now, tx)
		if err != nil {
			return picks, err
		}
		if situation.Exhausted, err = exhausted(planID, tx); err != nil {
			return picks, err
		}
		stops, order := situation.Stops, `t.priority DESC, t.rank, t.number`
		if kind == wire.RunLand {
			stops, order = situation.StopsLanding, `(t.landing ->> 'since')::timestamptz, t.number`
			picks.BySQL, err = firstToLand(tx, w.Repos)
		} else {
			picks.BySQL, err = firstToWork(tx, w, situation)
		}
		if err != nil {
			return picks, err
		}
		all, err := store.Select(tx, store.AllFields, `t.plan_id = $1 ORDER BY `+order, planID)
		for _, task := range all {
			obstacle := stops(task, w)
			if obstacle == nil {
				picks.ByRules = task
				break
			}
			picks.Obstacles = append(picks.Obstacles, obstacle.Code)
		}
		return picks, err
	})
}
