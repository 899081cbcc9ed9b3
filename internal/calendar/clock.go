package calendar

import (
	"math"
	"slices"
	"time"
)

// Clock counts working time: it stands still on days off, and at night. Moments are seconds from its origin.
type Clock struct {
	// Each stretch of work runs from starts[i] to ends[i], and has before[i] seconds of work before it.
	starts, ends, before []float64
}

// Hours are a part of each day, which may run past midnight.
type Hours struct{ From, Length int }

// AllDay is every hour.
var AllDay = Hours{Length: 24}

// Clock returns a clock that runs in some hours of the working days between two moments, and at all times after those.
func (c Calendar) Clock(hours Hours, origin, first, last time.Time) (clock Clock) {
	w, zone := c.workdays(), c.Location()
	at := func(date time.Time, hour int) float64 {
		return time.Date(date.Year(), date.Month(), date.Day(), hour, 0, 0, 0, zone).Sub(origin).Seconds()
	}
	early := hours.From + hours.Length - 24 // the hours that the evening before leaves to a day
	day := c.Today(first)
	for ; day.Before(last); day = day.Add(24 * time.Hour) {
		if !w.has(day) {
			continue
		}
		if early > 0 {
			clock.add(at(day, 0), at(day, early))
		}
		clock.add(at(day, hours.From), at(day, min(24, hours.From+hours.Length)))
	}
	clock.add(at(day, 0), math.Inf(1))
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

// After returns the moment at which some working time has passed. It is always in working hours.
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
