package charts

import (
	"slices"

	"github.com/planboard-dev/planboard/wire"
)

const daySeconds = 24 * 60 * 60

// dayOf counts days since 1970, in UTC.
func dayOf(seconds int64) int64 { return seconds / daySeconds }

type tally [stageCount]int

func (t *tally) add(more tally) {
	for i, n := range more {
		t[i] += n
	}
}

func (t tally) wire() wire.Stages {
	return wire.Stages{Backlog: t[backlog], Ready: t[ready], Active: t[active], Review: t[review], Blocked: t[blocked], Done: t[done]}
}

// dayTotal is the sum of what each card adds to one day.
type dayTotal struct {
	entered    tally // less those that left
	finished   int   // on this day, and still done
	ageing     int   // started on this day, and still under way
	cycleTimes []int32
	changed    bool // since it was read
}

// totals are kept by day. They are plain sums, so a card that changes is taken out as it was, and added as it is.
type totals map[int64]*dayTotal

func (t totals) add(c *card) { t.count(c, 1) }

func (t totals) remove(c *card) { t.count(c, -1) }

func (t totals) count(c *card, sign int) {
	var career career
	var day int64
	for s := range c.steps() {
		day = max(day, dayOf(s.at)) // an imported log's times may run backward
		entered := &t.change(day).entered
		entered[career.stage] -= sign
		entered[s.to] += sign
		career.take(s)
	}
	if career.ageing() {
		t.change(dayOf(career.started)).ageing += sign
	}
	if career.finished == 0 {
		return
	}
	total := t.change(dayOf(career.finished))
	total.finished += sign
	if career.hasCycleTime() {
		total.countCycleTime(career.cycleTime(), sign)
	}
}

func (t totals) change(day int64) *dayTotal {
	if t[day] == nil {
		t[day] = &dayTotal{}
	}
	t[day].changed = true
	return t[day]
}

// countCycleTime finds nothing to take out of a day that was read without its cycle times.
func (d *dayTotal) countCycleTime(seconds int32, sign int) {
	if sign > 0 {
		d.cycleTimes = append(d.cycleTimes, seconds)
	} else if i := slices.Index(d.cycleTimes, seconds); i >= 0 {
		d.cycleTimes = slices.Delete(d.cycleTimes, i, i+1)
	}
}
