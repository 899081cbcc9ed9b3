package charts

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
)

const (
	// maxLag is how many events the stored totals may lack. Each reader counts those for itself.
	maxLag = 200
	// eventsInStep bounds one transaction, and its memory.
	eventsInStep = 10_000
	// In the background, totals catch up each followInterval, and rest for restFactor times as long as each step took.
	followInterval = time.Minute
	restFactor     = 4
)

// Run keeps every plan's stored totals near the end of its log, until ctx ends. Charts are right without it, but the
// first after a long pause would be slow.
func (s *Service) Run(ctx context.Context) {
	for tick := time.Tick(followInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			s.catchUpAll(ctx)
		}
	}
}

func (s *Service) catchUpAll(ctx context.Context) {
	var behind []position
	// In no order, so that two servers seldom work on the same plan.
	err := s.db.Select(ctx, &behind, selectPositions+` WHERE p.seq - coalesce(c.cursor, 0) > $1 ORDER BY random()`, maxLag)
	s.report(ctx, err)
	for _, at := range behind {
		s.report(ctx, s.catchUp(ctx, at, restFactor))
	}
}

func (s *Service) report(ctx context.Context, err error) {
	// What is not found has been purged meanwhile.
	if err != nil && ctx.Err() == nil && !fault.Is(err, fault.KindUnavailable) && !fault.Is(err, fault.KindNotFound) {
		s.log.Error("cannot bring the charts' totals up to date", "error", err)
	}
}

// catchUp stores totals up to a position's head. Those on this server who want that at once share each step.
func (s *Service) catchUp(ctx context.Context, goal position, rest time.Duration) error {
	for ctx.Err() == nil {
		began := time.Now()
		shared, err, _ := s.steps.Do(goal.PlanID, func() (any, error) { return s.step(context.WithoutCancel(ctx), goal.PlanID) })
		reached, _ := shared.(position)
		if err != nil || reached.Head >= goal.Head || reached.Epoch != goal.Epoch || reached.lag() == 0 {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(rest * time.Since(began)):
		}
	}
	return fault.Unavailable(ctx.Err())
}

// step counts the next events into the stored totals, and returns the stretch of the log that it covered.
func (s *Service) step(ctx context.Context, planID string) (at position, err error) {
	var t totals
	var changed map[string]*card
	err = s.db.Snapshot(ctx, func(q db.Querier) error {
		if at, err = readPosition(ctx, q, planID); err != nil || at.lag() == 0 {
			return err
		}
		at.Head = min(at.Head, at.Cursor+eventsInStep)
		if t, err = readTotals(ctx, q, planID, 0); err != nil {
			return err
		}
		changed, err = advance(ctx, q, at, t)
		return err
	})
	if err != nil || at.lag() == 0 {
		return at, err
	}
	return at, fault.While("storing the charts' totals", save(ctx, s.db, at, t, changed))
}
