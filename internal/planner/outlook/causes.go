package outlook

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

// cause is something that time is blamed on.
type cause uint8

const (
	byWork cause = iota
	byPeople
	bySlots
	byCaps
	byReviews
	byAnswers
	byOther
	causes
)

// blame is seconds by cause. A job takes it over from the last job that it waited for, so the last to finish accounts
// for all the time.
type blame [causes]float64

var causeOfLeg = [legKinds]cause{working: byWork, inReview: byReviews, asking: byAnswers, idling: byOther}

var causeWords = [causes]struct {
	kind         wire.CauseKind
	name, advice string
}{
	byWork:    {wire.CauseWork, "The work itself", "Only smaller cards, or fewer that wait for each other, would shorten it."},
	byPeople:  {wire.CausePeople, "Waiting for people's time", "Fewer cards, or more of them for agents, would shorten it."},
	bySlots:   {wire.CauseSlots, "Waiting for a free agent", "More slots would shorten it."},
	byCaps:    {wire.CauseCaps, "Waiting for the daily cap to lift", "A higher cap would shorten it."},
	byReviews: {wire.CauseReviews, "Waiting for review", "Sooner reviews would shorten it."},
	byAnswers: {wire.CauseAnswers, "Waiting for answers", "Sooner answers to blocked cards would shorten it."},
	byOther:   {wire.CauseOther, "Waiting to land, or to be taken up again", ""},
}

// causesOf returns each cause's mean share of a trial, largest first, and a sentence on the largest. A trial that took no
// time has no shares, and nor has one that was cut off at the horizon.
func (m *model) causesOf(results []result) (list []wire.Cause, bottleneck string) {
	var shares blame
	tookTime := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return r.finish == 0 || r.finish > horizon })
	for _, r := range tookTime {
		for c, seconds := range r.blame {
			shares[c] += seconds / r.finish / float64(len(tookTime))
		}
	}
	list, largest := []wire.Cause{}, byWork
	for c := range causes {
		if share := math.Round(shares[c]*100) / 100; share > 0 {
			list = append(list, wire.Cause{Kind: causeWords[c].kind, Name: causeWords[c].name, Share: share})
		}
		if shares[c] > shares[largest] {
			largest = c
		}
	}
	slices.SortStableFunc(list, func(a, b wire.Cause) int { return cmp.Compare(b.Share, a.Share) })
	if len(list) == 0 {
		return list, "Nothing holds it back: the finished cards took under a second each."
	}
	advice := causeWords[largest].advice
	if largest == byReviews && m.reviews.share > 0.5 {
		advice = fmt.Sprintf("%s gave %.0f%% of the reviews so far.", m.reviews.busiest, 100*m.reviews.share)
	}
	return list, strings.TrimSpace(fmt.Sprintf("%s takes %.0f%% of the time. %s", causeWords[largest].name, 100*shares[largest], advice))
}
