// Package backtest scores the outlook, and plain throughput sampling, against what then happened. Both are judged by
// dates in UTC, as a person would read them.
package backtest

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/planner/outlook"
	"github.com/planboard-dev/planboard/internal/testkit/simteam"
)

// Percentiles are those that are scored.
var Percentiles = [3]int{50, 85, 95}

// Score sums up the forecasts of one method.
type Score struct {
	Stands int
	held   [3]int
	// miss sums the days between the 50% date and the truth, and loss the mean pinball loss of the three dates.
	miss, loss float64
}

// Held returns how often the dates of the ith percentile were met, in percent.
func (s Score) Held(i int) float64 { return 100 * float64(s.held[i]) / float64(s.Stands) }

// Error returns the mean distance of the 50% date from the truth, in days.
func (s Score) Error() float64 { return s.miss / float64(s.Stands) }

// Loss returns the mean pinball loss in days, which is least for dates that are both honest and close.
func (s Score) Loss() float64 { return s.loss / float64(s.Stands) }

func (s *Score) add(forecast [3]float64, truth float64) {
	s.Stands++
	s.miss += math.Abs(forecast[0] - truth)
	for i, p := range Percentiles {
		share, late := float64(p)/100, truth-forecast[i]
		if s.loss += max(share*late, (share-1)*late) / 3; late <= 0 {
			s.held[i]++
		}
	}
}

// Scores are those of both methods, on the same stands.
type Scores struct{ Outlook, Throughput Score }

// Stand forecasts from one moment of a history, and scores that. wanted must pick only cards that were finished since.
func (s *Scores) Stand(plan outlook.Plan, at time.Time, wanted func(then, now outlook.Card) bool) {
	stand, ok := outlook.StandAt(plan, at, wanted)
	if !ok {
		return
	}
	var ours [3]float64
	for i, p := range Percentiles {
		ours[i] = dayOf(stand.Percentile(p))
	}
	s.Outlook.add(ours, dayOf(stand.Finished))
	s.Throughput.add(byThroughput(plan.At(at), stand.Cards), dayOf(stand.Finished))
}

func dayOf(t time.Time) float64 { return math.Floor(float64(t.Unix()) / (24 * 60 * 60)) }

// byThroughput draws from the last 90 days how many cards are finished on each coming day, until that makes enough.
func byThroughput(plan outlook.Plan, cards int) (dates [3]float64) {
	const window, trials, mostDays = 90, 500, 3650
	today, first := dayOf(plan.Now), dayOf(plan.Now)
	finished := map[float64]int{}
	for _, c := range plan.Cards {
		if at, done := c.Finished(); done {
			finished[dayOf(at)]++
			first = min(first, dayOf(at))
		}
	}
	days, random, ends := min(window, int(today-first)+1), rand.New(rand.NewPCG(1, 1)), make([]float64, trials)
	for n := range ends {
		ends[n] = today
		for left := cards; left > 0 && ends[n] < today+mostDays; ends[n]++ {
			left -= finished[today-float64(random.IntN(days))]
		}
	}
	slices.Sort(ends)
	for i, p := range Percentiles {
		dates[i] = ends[trials*p/100-1]
	}
	return dates
}

// Simulated plays a team some times, from a first seed on. In each it stands once, when from 30 cards to two thirds of them
// are done, and forecasts all that are open.
func Simulated(team simteam.Team, firstSeed uint64, histories int) (scores Scores) {
	for seed := firstSeed; seed < firstSeed+uint64(histories); seed++ {
		plan, random := team.Play(seed), rand.New(rand.NewPCG(seed, 2))
		var finishes []time.Time
		for _, c := range plan.Cards {
			finishes = append(finishes, c.Steps[len(c.Steps)-1].At)
		}
		slices.SortFunc(finishes, time.Time.Compare)
		at := finishes[outlook.MinSamples+random.IntN(team.Cards*2/3-outlook.MinSamples)]
		scores.Stand(plan, at.Add(time.Duration(random.IntN(24))*time.Hour), func(_, _ outlook.Card) bool { return true })
	}
	return scores
}
