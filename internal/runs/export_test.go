package runs

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/wire"
)

// Picks are the task that the SQL picks, and the first that the rules do not stop.
type Picks struct {
	BySQL, ByRules wire.Task
	// Woken says whether the claim would be called, if it were waiting.
	Woken bool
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
			picks.BySQL, err = firstToLand(tx, planID, w.Repos, tx.Now)
		} else {
			picks.BySQL, err = firstToWork(tx, w, situation)
		}
		if err != nil {
			return picks, err
		}
		c := claimer{w, kind}
		supply, err := readSupply(tx, planID, []*waiter{{claimer: c}})
		if err != nil {
			return picks, err
		}
		picks.Woken = supply.take(c)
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

// ReviewEvery sets how often a room looks for no reason. Call it before any claim waits.
func (s *Service) ReviewEvery(interval time.Duration) { s.reviewEvery = interval }

// Rehearse keeps a plan locked as a long dry run does, from when it calls began until ctx ends.
func (s *Service) Rehearse(ctx context.Context, planID string, began func()) error {
	_, err := journal.Rehearse(context.WithoutCancel(ctx), s.journal, journal.AsAdmin(auth.Server, planID), func(tx *journal.Tx) (_ bool, err error) {
		err = tx.Exec(`UPDATE tasks SET title = title || '!' WHERE plan_id = $1`, planID)
		for began(); err == nil && ctx.Err() == nil; {
			err = tx.Exec(`SELECT pg_sleep(0.05)`)
		}
		return true, err
	})
	return err
}

// Stir has a plan's room look again, after a change that was made behind the log's back.
func (s *Service) Stir(planID string) {
	s.rooms.mu.Lock()
	defer s.rooms.mu.Unlock()
	signal(s.rooms.byPlan[planID].stirred)
}
