package inbox

import (
	"cmp"
	"context"
	"slices"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// maxWeighedPlans bounds the outlooks that one reading of an inbox makes.
const maxWeighedPlans = 10

// Find returns the actor's inbox, in the order that they ask for.
func (s *Service) Find(ctx context.Context, by auth.Actor, query wire.InboxQuery) (box wire.Inbox, err error) {
	if err := input.CheckChoice("sort", cmp.Or(query.Sort, wire.SortByKind), wire.InboxSorts); err != nil {
		return box, err
	}
	if box, err = s.read(ctx, by, query); err != nil || query.Sort != wire.SortByGain {
		return box, err
	}
	return box, s.sortByGain(ctx, by, box.Items)
}

// sortByGain keeps requests for permission first, since an agent stands still for each, and they run out.
func (s *Service) sortByGain(ctx context.Context, by auth.Actor, items []wire.InboxItem) (err error) {
	gains := map[string][]wire.Gain{}
	for i, item := range items {
		if item.Kind != wire.InboxReview && item.Kind != wire.InboxQuestion {
			continue
		}
		if _, known := gains[item.PlanID]; !known && len(gains) < maxWeighedPlans {
			if gains[item.PlanID], err = s.team.Gains(ctx, by, item.PlanID); err != nil {
				return err
			}
		}
		for _, gain := range gains[item.PlanID] {
			if gain.TaskID == item.TaskID {
				items[i].GainS = gain.Seconds
			}
		}
	}
	first := max(0, slices.IndexFunc(items, func(item wire.InboxItem) bool { return item.Kind != wire.InboxPermission }))
	slices.SortStableFunc(items[first:], func(a, b wire.InboxItem) int { return cmp.Compare(b.GainS, a.GainS) })
	return nil
}
