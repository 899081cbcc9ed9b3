package outlook

import (
	"context"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// trialsWork bounds the jobs that are played, as far as the least number of trials allows.
	trialsWork           = 100_000
	minTrials, maxTrials = 200, 1000
	maxSpread            = 60
)

// Question is what is asked of a plan, beside which cards are wanted.
type Question struct {
	Seed int
	// Due is a date, or empty.
	Due string
}

// Forecast returns the outlook for a plan's wanted cards.
func Forecast(plan Plan, q Question) wire.Outlook {
	m, seed := modelOf(plan), uint64(q.Seed)
	out := wire.Outlook{
		Cards: m.wanted, Samples: len(m.samples), LeftOut: m.leftOut, AsOf: m.Now.UTC(), Seed: q.Seed,
		Spread: []wire.Chance{}, Causes: []wire.Cause{}, Gains: []wire.Gain{}, Notes: m.notes,
	}
	if q.Due != "" {
		out.Due = &wire.DueChance{Date: q.Due}
	}
	zone := plan.Calendar.Location()
	if len(m.samples) > 0 {
		out.Since = new(dateOf(m.Cards[m.samples[0]].lastStep().At, zone))
	}
	if len(m.samples) < MinSamples || m.wanted == 0 {
		return out
	}
	results := m.play(seed, m.trials(maxTrials), nobody)
	finishes := m.finishes(results)
	out.Trials, out.Finish, out.Spread = len(results), finishes.dates(zone), finishes.spread(zone)
	if out.Due != nil {
		out.Due.Chance = new(finishes.chance(q.Due, zone))
	}
	if out.Finish.P95 == nil {
		out.Notes = append(out.Notes, "At the pace so far it may take over ten years, and no date is given beyond that.")
	} else if len(m.prices.known) > 0 {
		out.CostUSD, out.CostEstimated = costsOf(results), m.prices.estimated > 0
	}
	if out.CostEstimated {
		out.Notes = append(out.Notes, m.prices.estimateNote())
	}
	if out.Finish.P85 != nil {
		out.Causes, out.Bottleneck = m.causesOf(results)
		out.Gains = m.gains(seed, results)
	}
	return out
}

func (m *model) trials(most int) int { return min(max(trialsWork/len(m.jobs), minTrials), most) }

// play runs trials on every core. Each has a seed of its own, so the number of cores changes nothing.
func (m *model) play(seed uint64, trials, settled int) []result {
	results, shares := make([]result, trials), make([]func(context.Context), runtime.GOMAXPROCS(0))
	for core := range shares {
		shares[core] = func(context.Context) {
			t := m.newTrial()
			for n := core; n < trials; n += len(shares) {
				results[n] = t.play(seed*maxTrials+uint64(n), settled)
				runtime.Gosched() // the board's requests come first
			}
		}
	}
	panics.Together(context.Background(), shares...)
	return results
}

func costsOf(results []result) wire.CostRange {
	costs := make([]float64, len(results))
	for n, r := range results {
		costs[n] = math.Round(r.usd*1e4) / 1e4
	}
	slices.Sort(costs)
	return wire.CostRange{P50: new(percentile(costs, 50)), P85: new(percentile(costs, 85))}
}

// percentile goes by nearest rank.
func percentile[T any](sorted []T, p int) T { return sorted[max(0, (len(sorted)*p+99)/100-1)] }

func dateOf(t time.Time, zone *time.Location) string { return t.In(zone).Format(time.DateOnly) }

// Finishes are the times at which the trials of a forecast ended, in order.
type Finishes struct {
	times []time.Time
	// limit is the last that is given as a date.
	limit time.Time
}

func (m *model) finishes(results []result) Finishes {
	f := Finishes{times: make([]time.Time, len(results)), limit: m.time(horizon)}
	for n, r := range results {
		f.times[n] = m.time(r.finish)
	}
	slices.SortFunc(f.times, time.Time.Compare)
	return f
}

// Percentile returns the time by which p in a hundred were done.
func (f Finishes) Percentile(p int) time.Time { return percentile(f.times, p) }

func (f Finishes) dates(zone *time.Location) wire.Finish {
	date := func(p int) *string {
		if at := f.Percentile(p); !at.After(f.limit) {
			return new(dateOf(at, zone))
		}
		return nil
	}
	return wire.Finish{P50: date(50), P85: date(85), P95: date(95)}
}

// chance returns the share that were done by the end of a date. Dates sort as text.
func (f Finishes) chance(date string, zone *time.Location) float64 {
	done, _ := slices.BinarySearchFunc(f.times, date, func(at time.Time, date string) int {
		if dateOf(at, zone) <= date && !at.After(f.limit) {
			return -1
		}
		return 1
	})
	return float64(done) / float64(len(f.times))
}

func (f Finishes) spread(zone *time.Location) (spread []wire.Chance) {
	first, last := f.times[0].In(zone), f.Percentile(99)
	if last.After(f.limit) {
		last = f.limit
	}
	stride := 1 + int(last.Sub(first).Seconds()/day)/(maxSpread-2)
	for at := first; ; at = at.AddDate(0, 0, stride) {
		date := dateOf(at, zone)
		if spread = append(spread, wire.Chance{Date: date, Chance: f.chance(date, zone)}); date >= dateOf(last, zone) {
			return spread
		}
	}
}
