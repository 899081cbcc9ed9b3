package charts

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

const (
	maxCycleItems = 500
	maxAgedItems  = 100
)

// period is the days that charts cover, which end today.
type period struct {
	days int
	now  time.Time
}

func (p period) firstDay() int64 { return dayOf(p.now.Unix()) + 1 - int64(p.days) }

func (p period) start() time.Time { return time.Unix(p.firstDay()*daySeconds, 0) }

// item is a card that the chart of cycle times, or that of ageing, may list.
type item struct {
	TaskID   string `db:"task_id"`
	FirstSeq int64  `db:"first_seq"`
	Started  int64  `db:"started"`
	Finished int64  `db:"finished"`
}

// sheet is all that the charts of a period are worked out from.
type sheet struct {
	period
	totals           totals
	finished, ageing []item
}

// list notes a card for whichever chart may list it.
func (s *sheet) list(c *card) {
	career := c.career()
	listed := item{TaskID: c.TaskID, FirstSeq: c.FirstSeq, Started: career.started, Finished: career.finished}
	switch {
	case career.hasCycleTime() && dayOf(career.finished) >= s.firstDay():
		s.finished = append(s.finished, listed)
	case career.ageing():
		s.ageing = append(s.ageing, listed)
	}
}

// measure works out every chart but the agents', without the tasks' numbers, titles and states.
func (s *sheet) measure() wire.Charts {
	charts := wire.Charts{Days: s.days}
	var standing tally
	entered, finished := make([]tally, s.days), make([]int, s.days)
	var cycleTimes sortedLists
	for day, total := range s.totals {
		charts.Ageing.Count += total.ageing
		// Today takes all the rest, since the database's clock may be ahead of this one.
		i := min(day-s.firstDay(), int64(s.days-1))
		if i < 0 {
			standing.add(total.entered)
			continue
		}
		entered[i].add(total.entered)
		finished[i] += total.finished
		slices.Sort(total.cycleTimes)
		cycleTimes = append(cycleTimes, total.cycleTimes)
	}
	for i := range s.days {
		standing.add(entered[i])
		day := date((s.firstDay() + int64(i)) * daySeconds)
		charts.Flow = append(charts.Flow, wire.FlowDay{Date: day, Stages: standing.wire()})
		charts.Throughput = append(charts.Throughput, wire.ThroughputDay{Date: day, Done: finished[i]})
	}
	charts.CycleTime = wire.CycleTime{
		Count: cycleTimes.countUpTo(math.MaxInt32), Items: s.lastFinished(),
		P50Seconds: cycleTimes.percentile(50), P85Seconds: cycleTimes.percentile(85),
	}
	charts.Ageing.Items = s.oldest()
	return charts
}

func date(seconds int64) string { return time.Unix(seconds, 0).UTC().Format(time.DateOnly) }

func (s *sheet) lastFinished() []wire.TimedTask {
	slices.SortFunc(s.finished, func(a, b item) int {
		return cmp.Or(cmp.Compare(a.Finished, b.Finished), cmp.Compare(a.FirstSeq, b.FirstSeq))
	})
	timed := []wire.TimedTask{}
	for _, it := range s.finished[max(0, len(s.finished)-maxCycleItems):] {
		took := span{it.Started, it.Finished}.cycleTime()
		timed = append(timed, wire.TimedTask{TaskID: it.TaskID, Date: date(it.Finished), Seconds: int64(took)})
	}
	return timed
}

func (s *sheet) oldest() []wire.TimedTask {
	slices.SortFunc(s.ageing, func(a, b item) int {
		return cmp.Or(cmp.Compare(a.Started, b.Started), cmp.Compare(a.FirstSeq, b.FirstSeq))
	})
	timed := []wire.TimedTask{}
	for _, it := range s.ageing[:min(len(s.ageing), maxAgedItems)] {
		timed = append(timed, wire.TimedTask{TaskID: it.TaskID, Date: date(it.Started), Seconds: max(s.now.Unix()-it.Started, 0)})
	}
	return timed
}

// sortedLists holds numbers of 0 or more, and finds a percentile of them all without merging the lists.
type sortedLists [][]int32

func (lists sortedLists) countUpTo(most int) (count int) {
	for _, list := range lists {
		count += sort.Search(len(list), func(i int) bool { return int(list[i]) > most })
	}
	return count
}

// percentile is by nearest rank, and is 0 if there are no numbers.
func (lists sortedLists) percentile(p int) int64 {
	rank := (lists.countUpTo(math.MaxInt32)*p + 99) / 100
	return int64(sort.Search(math.MaxInt32, func(n int) bool { return lists.countUpTo(n) >= rank }))
}
