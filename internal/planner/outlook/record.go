package outlook

import (
	"slices"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

const (
	recordStands = 12
	// recordCards bounds the cards of all stands together.
	recordCards = 15_000
)

// Stand is a forecast that was made at a past moment, beside what then happened.
type Stand struct {
	At time.Time
	// Cards counts those that it is for.
	Cards int
	Finishes
	// Finished is when the last of them was done. It is zero if one is still open.
	Finished time.Time
}

// StandAt forecasts from a past moment, for the cards that were open then and that wanted picks. It is given each as it was,
// and as it is. There is no stand if none is picked, or history was too thin.
func StandAt(plan Plan, at time.Time, wanted func(then, now Card) bool) (stand Stand, ok bool) {
	today := make(map[string]Card, len(plan.Cards))
	for _, c := range plan.Cards {
		today[c.TaskID] = c
	}
	then, open := plan.At(at), false
	for i := range then.Cards {
		c, now := &then.Cards[i], today[then.Cards[i].TaskID]
		if c.Wanted = c.Stage() != Done && wanted(*c, now); !c.Wanted {
			continue
		}
		finished, done := now.Finished()
		if open = open || !done; finished.After(stand.Finished) {
			stand.Finished = finished
		}
	}
	if open {
		stand.Finished = time.Time{}
	}
	// Today's order would give away which were finished since.
	slices.SortStableFunc(then.Cards, func(a, b Card) int { return a.Made.Compare(b.Made) })
	m := modelOf(then)
	if len(m.samples) < MinSamples || m.wanted == 0 {
		return stand, false
	}
	stand.At, stand.Cards, stand.Finishes = at, m.wanted, m.finishes(m.play(0, minTrials, nobody))
	return stand, true
}

// Moments returns up to count moments, a day or more apart, from when a plan first had enough history until its Now.
func Moments(plan Plan, count int) (moments []time.Time) {
	var finishes []time.Time
	for _, c := range plan.Cards {
		if at, done := c.Finished(); done {
			finishes = append(finishes, at)
		}
	}
	if len(finishes) < MinSamples {
		return nil
	}
	slices.SortFunc(finishes, time.Time.Compare)
	const oneDay = 24 * time.Hour
	first := finishes[MinSamples-1]
	stride := max(oneDay, plan.Now.Sub(first)/time.Duration(count))
	for at := first; plan.Now.Sub(at) >= oneDay && len(moments) < count; at = at.Add(stride) {
		moments = append(moments, at)
	}
	return moments
}

// Record returns how the outlook would have done on a plan's own past. Each forecast is for the cards that were out of the
// backlog, and are not stuck today.
func Record(plan Plan) wire.OutlookRecord {
	record, zone := wire.OutlookRecord{Items: []wire.PastOutlook{}}, plan.Calendar.Location()
	today := dateOf(plan.Now, zone)
	stands := min(recordStands, max(1, recordCards/max(1, len(plan.Cards))))
	for _, at := range Moments(plan, stands) {
		stand, ok := StandAt(plan, at, func(then, now Card) bool { return then.Stage() != Backlog && now.Stage() != Backlog && now.Stuck == "" })
		if !ok {
			continue
		}
		item := wire.PastOutlook{Date: dateOf(at, zone), Cards: stand.Cards, Finish: stand.dates(zone)}
		if !stand.Finished.IsZero() {
			item.Finished = new(dateOf(stand.Finished, zone))
		}
		item.Result = resultOf(item.Finish.P85, item.Finished, today)
		count(&record.P50, resultOf(item.Finish.P50, item.Finished, today))
		count(&record.P85, item.Result)
		count(&record.P95, resultOf(item.Finish.P95, item.Finished, today))
		record.Items = append(record.Items, item)
	}
	return record
}

// resultOf judges a forecast date once it has passed. To count one that was met early any sooner would flatter the record,
// since the misses cannot be known yet.
func resultOf(forecast, finished *string, today string) wire.PastResult {
	switch {
	case forecast == nil || *forecast >= today:
		return wire.PastOpen
	case finished != nil && *finished <= *forecast:
		return wire.PastHeld
	}
	return wire.PastMissed
}

func count(held *wire.Held, result wire.PastResult) {
	if result != wire.PastOpen {
		held.Of++
	}
	if result == wire.PastHeld {
		held.Held++
	}
}
