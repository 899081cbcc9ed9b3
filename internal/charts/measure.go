package charts

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

const (
	daySeconds    = 24 * 60 * 60
	maxCycleItems = 500
	maxAgedItems  = 100
)

// span is when work on a task started and finished. A time of 0 is never.
type span struct{ started, finished uint32 }

// career is what became of one task.
type career struct {
	span
	stage stage
	// whenDone is the span that it had when it last left done, if wasDone. An undo brings that back.
	whenDone span
	wasDone  bool
	// justStarted means that its last step was the one that started it.
	justStarted bool
}

func (c *career) take(s step) {
	if c.stage == done {
		c.whenDone, c.wasDone = c.span, true
	}
	working := s.to() == active || s.to() == review
	starts := working && c.started == 0
	c.finished = 0
	switch {
	case s.undoes() && s.to() == done && c.wasDone:
		c.span = c.whenDone
	case s.to() == done && c.stage != absent: // a task that was made done was not finished here
		c.finished = s.at
	case s.undoes() && c.justStarted && !working:
		c.started = 0
	case starts:
		c.started = s.at
	}
	c.stage, c.justStarted = s.to(), starts
}

func date(seconds int64) string { return time.Unix(seconds, 0).UTC().Format(time.DateOnly) }

// measure works out every chart but the agents', without the tasks' numbers, titles and states. If only is
// not nil, it counts just those tasks.
func measure(steps []step, ids []taskKey, only map[taskKey]bool, days int, now time.Time) wire.Charts {
	charts := wire.Charts{Days: days}
	first := firstDay(days, now).Unix()
	careers := make([]career, len(ids))
	var standing tally
	for day := range int64(days) {
		start := first + day*daySeconds
		// Today takes all the rest, since the database's clock may be ahead of this one.
		for ; len(steps) > 0 && (int64(steps[0].at) < start+daySeconds || day == int64(days)-1); steps = steps[1:] {
			if s := steps[0]; only == nil || only[ids[s.task()]] {
				standing[careers[s.task()].stage]--
				standing[s.to()]++
				careers[s.task()].take(s)
			}
		}
		charts.Flow = append(charts.Flow, wire.FlowDay{Date: date(start), Stages: standing.wire()})
		charts.Throughput = append(charts.Throughput, wire.ThroughputDay{Date: date(start)})
	}

	var finished, open []uint32
	for i, c := range careers {
		switch {
		case int64(c.finished) >= first:
			charts.Throughput[min(int(int64(c.finished)-first)/daySeconds, days-1)].Done++
			if c.started != 0 {
				finished = append(finished, uint32(i))
			}
		case c.started != 0 && c.stage > backlog && c.stage < done:
			open = append(open, uint32(i))
		}
	}
	charts.CycleTime, charts.Ageing = cycleTime(finished, careers, ids), ageing(open, careers, ids, now)
	return charts
}

func firstDay(days int, now time.Time) time.Time {
	return now.UTC().Truncate(24*time.Hour).AddDate(0, 0, 1-days)
}

func timed(id taskKey, on uint32, seconds int64) wire.TimedTask {
	return wire.TimedTask{TaskID: fmt.Sprintf("%012x", id), Date: date(int64(on)), Seconds: max(seconds, 0)}
}

func cycleTime(finished []uint32, careers []career, ids []taskKey) wire.CycleTime {
	cycle := wire.CycleTime{Count: len(finished), Items: []wire.TimedTask{}}
	if len(finished) == 0 {
		return cycle
	}
	took := func(i uint32) int64 { return int64(careers[i].finished) - int64(careers[i].started) }
	slices.SortFunc(finished, func(a, b uint32) int { return cmp.Compare(took(a), took(b)) })
	percentile := func(p int) int64 { return took(finished[(len(finished)*p+99)/100-1]) }
	cycle.P50Seconds, cycle.P85Seconds = percentile(50), percentile(85)

	slices.SortFunc(finished, func(a, b uint32) int {
		return cmp.Or(cmp.Compare(careers[a].finished, careers[b].finished), cmp.Compare(a, b))
	})
	for _, i := range finished[max(0, len(finished)-maxCycleItems):] {
		cycle.Items = append(cycle.Items, timed(ids[i], careers[i].finished, took(i)))
	}
	return cycle
}

func ageing(open []uint32, careers []career, ids []taskKey, now time.Time) wire.Ageing {
	aged := wire.Ageing{Count: len(open), Items: []wire.TimedTask{}}
	slices.SortFunc(open, func(a, b uint32) int {
		return cmp.Or(cmp.Compare(careers[a].started, careers[b].started), cmp.Compare(a, b))
	})
	for _, i := range open[:min(len(open), maxAgedItems)] {
		aged.Items = append(aged.Items, timed(ids[i], careers[i].started, now.Unix()-int64(careers[i].started)))
	}
	return aged
}
