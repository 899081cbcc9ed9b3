package calendar

import (
	"math"
	"slices"
	"time"
)

// Clock counts working time: it stands still on the days off. Moments are seconds from its origin.
type Clock struct {
	// Each stretch of working days runs from starts[i] to ends[i], and has before[i] seconds of work before it.
	starts, ends, before []float64
}

// Clock returns a clock that knows the days off between two moments. It takes all later days for working days.
func (c Calendar) Clock(origin, first, last time.Time) Clock {
	if c == (Calendar{}) {
		start := first.Sub(origin).Seconds()
		return Clock{starts: []float64{start}, ends: []float64{math.Inf(1)}, before: []float64{0}}
	}
	var clock Clock
	w, zone := c.workdays(), c.Location()
	midnight := func(date time.Time) float64 {
		return time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, zone).Sub(origin).Seconds()
	}
	day := c.Today(first)
	for ; day.Before(last); day = day.AddDate(0, 0, 1) {
		if w.has(day) {
			clock.add(midnight(day), midnight(day.AddDate(0, 0, 1)))
		}
	}
	clock.add(midnight(day), math.Inf(1))
	return clock
}

func (c *Clock) add(start, end float64) {
	last, before := len(c.ends)-1, 0.0
	if last >= 0 && c.ends[last] == start {
		c.ends[last] = end
		return
	}
	if last >= 0 {
		before = c.before[last] + c.ends[last] - c.starts[last]
	}
	c.starts, c.ends, c.before = append(c.starts, start), append(c.ends, end), append(c.before, before)
}

// Reading returns what the clock shows at a moment. The difference of two is the working time between them.
func (c Clock) Reading(at float64) float64 {
	i := lastAtOrBefore(c.starts, at)
	return c.before[i] + max(0, min(at, c.ends[i])-c.starts[i])
}

// After returns the moment at which some working time has passed. It is always on a working day.
func (c Clock) After(at, working float64) float64 {
	reading := c.Reading(at) + working
	i := lastAtOrBefore(c.before, reading)
	return max(at, c.starts[i]+reading-c.before[i])
}

func lastAtOrBefore(sorted []float64, value float64) int {
	i, found := slices.BinarySearch(sorted, value)
	if found {
		return i
	}
	return max(0, i-1)
}
