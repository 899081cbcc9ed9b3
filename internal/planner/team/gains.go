package team

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

// keptGains is how many plans' gains a server remembers, since an inbox is read again and again.
const keptGains = 200

// planMoment names a plan as it stood.
type planMoment struct {
	id    string
	epoch int
	seq   int64
	at    time.Time
}

// Gains returns what settling each waiting review or question would gain a whole plan. One that is too large to have an outlook has none.
func (s *Service) Gains(ctx context.Context, by auth.Actor, planID string) ([]wire.Gain, error) {
	plan, err := journal.ReadPlan(ctx, s.db.Querier, by, planID)
	if err != nil {
		return nil, err
	}
	key := planMoment{plan.ID, plan.Epoch, plan.Seq, asOf(plan).UTC()}
	if gains, known := s.gains.Get(key); known {
		return gains, nil
	}
	out, err := s.Outlook(ctx, by, planID, wire.OutlookQuery{})
	if err != nil && !fault.Is(err, fault.KindConflict) {
		return nil, err
	}
	s.gains.Add(key, out.Gains)
	return out.Gains, nil
}
