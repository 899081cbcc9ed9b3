package schedule

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// annealer improves a solution by simulated annealing. It aims one tick below its best makespan, and judges a
// change by how late the lanes finish for that. Unlike the makespan, that rewards relieving one late lane of several.
type annealer struct {
	*times
	solution
	random *rand.Rand
	steps  int64

	best   solution
	target int64
	late   int64

	position []int32 // of each job in the order
	fixed    int32   // jobs at the start of the order that never move
	load     []int64 // by lane
	overload int64   // how late the lanes would be with no waiting, which is quick to know
	hot      []int32 // jobs that make a lane late
	cause    []int32
}

// The temperature falls from the first of these shares of the mean effort to the second.
const hottest, coolest = 0.06, 0.01

func (m *model) newAnnealer(s solution, random *rand.Rand) *annealer {
	n := len(m.effort)
	a := &annealer{
		times: m.newTimes(), solution: s, best: s.clone(), random: random,
		position: make([]int32, n), load: make([]int64, len(m.agentOf)), cause: make([]int32, n),
	}
	for j, lane := range s.lane {
		if a.load[lane] += m.effort[j]; m.started[j] {
			a.fixed++
		}
	}
	a.aimBelow(a.of(s))
	return a
}

func (a *annealer) aimBelow(makespan int64) {
	a.target, a.overload = makespan-1, 0
	copy(a.best.order, a.order)
	copy(a.best.lane, a.lane)
	for _, load := range a.load {
		a.overload += max(0, load-a.target)
	}
	a.refresh()
}

// refresh sorts the order by time, so that a job which changes lanes stays near its place, and finds the hot jobs.
func (a *annealer) refresh() {
	a.of(a.solution)
	slices.SortStableFunc(a.order[a.fixed:], func(i, j int32) int { return cmp.Compare(a.end[i]-a.effort[i], a.end[j]-a.effort[j]) })
	a.late = a.lateness(a.solution, a.target, math.MaxInt64)
	a.causes(a.solution, a.cause)
	a.hot = a.hot[:0]
	const seen = -2
	for at, j := range a.order {
		a.position[j] = int32(at)
		if a.end[j] <= a.target {
			continue
		}
		for j >= 0 && a.cause[j] != seen {
			a.hot = append(a.hot, j)
			j, a.cause[j] = a.cause[j], seen
		}
	}
	a.steps += 20 * a.timingCost()
}

// timingCost is about how many steps' time it takes to time a solution.
func (a *annealer) timingCost() int64 { return 1 + int64(len(a.order)+a.edges/2)/8 }

// run cools over length steps. It returns early at the lower bound, or when goOn says to, which it asks
// between batches of changes.
func (a *annealer) run(length int64, goOn func(steps int64) bool) {
	var mean float64
	for _, effort := range a.effort {
		mean += float64(effort) / float64(len(a.effort))
	}
	const batch = 2000
	for refreshedAt := a.steps; a.steps < length && a.target >= a.bound && goOn(a.steps); {
		temperature := mean * hottest * math.Pow(coolest/hottest, float64(a.steps)/float64(length))
		for end := a.steps + batch; a.steps < end && a.target >= a.bound; a.steps++ {
			a.change(temperature)
		}
		if a.steps-refreshedAt > 300*a.timingCost() {
			a.refresh()
			refreshedAt = a.steps
		}
	}
}

func (a *annealer) anyJob() int32 { return a.random.Int32N(int32(len(a.order))) }

// change tries one change, and keeps it if it is better, or not much worse for the temperature.
func (a *annealer) change(temperature float64) {
	j := a.anyJob()
	if len(a.hot) > 0 && a.random.IntN(2) == 0 {
		j = a.hot[a.random.IntN(len(a.hot))]
	}
	if a.started[j] {
		return
	}
	most := a.late + int64(temperature*a.random.ExpFloat64())
	switch kind := a.random.IntN(20); {
	case kind == 0:
		a.tryShift(j, most)
	case kind < 6:
		a.tryLane(j, most)
	default:
		a.trySwap(j, a.anyJob(), most)
	}
}

// holds times the solution as it now is, and reports whether it is to stay so.
func (a *annealer) holds(most int64) bool {
	a.steps += a.timingCost()
	late := a.lateness(a.solution, a.target, most)
	if late > most {
		return false
	}
	if a.late = late; late == 0 {
		a.aimBelow(a.makespan())
	}
	return true
}

// window returns the first and last places in the order that a job may take.
func (a *annealer) window(j int32) (first, last int32) {
	first, last = a.fixed, int32(len(a.order)-1)
	for _, earlier := range a.after[j] {
		first = max(first, a.position[earlier]+1)
	}
	for _, later := range a.before[j] {
		last = min(last, a.position[later]-1)
	}
	return first, last
}

func (a *annealer) shift(j, to int32) {
	at, step := a.position[j], int32(1)
	if to < at {
		step = -1
	}
	for ; at != to; at += step {
		a.order[at] = a.order[at+step]
		a.position[a.order[at]] = at
	}
	a.order[to], a.position[j] = j, to
}

func (a *annealer) tryShift(j int32, most int64) bool {
	from := a.position[j]
	first, last := a.window(j)
	a.shift(j, first+a.random.Int32N(last-first+1))
	if a.holds(most) {
		return true
	}
	a.shift(j, from)
	return false
}

func (a *annealer) move(j, to int32) {
	from := a.lane[j]
	a.overload -= max(0, a.load[from]-a.target) + max(0, a.load[to]-a.target)
	a.lane[j], a.load[from], a.load[to] = to, a.load[from]-a.effort[j], a.load[to]+a.effort[j]
	a.overload += max(0, a.load[from]-a.target) + max(0, a.load[to]-a.target)
}

func (a *annealer) tryLane(j int32, most int64) {
	agents := a.classes[a.classOf[j]].agents
	agent := agents[a.random.IntN(len(agents))]
	from, to := a.lane[j], a.firstLane[agent]+a.random.Int32N(a.lanesOf(agent))
	if from == to {
		return
	}
	if a.move(j, to); a.overload > most || !a.holds(most) && !a.tryShift(j, most) {
		a.move(j, from)
	}
}

// trySwap gives two jobs each other's lanes and, if their dependencies let it, each other's places.
func (a *annealer) trySwap(j, k int32, most int64) {
	mine, theirs := a.lane[j], a.lane[k]
	if mine == theirs || a.started[k] || !a.classes[a.classOf[j]].set.has(a.agentOf[theirs]) || !a.classes[a.classOf[k]].set.has(a.agentOf[mine]) {
		return
	}
	a.move(j, theirs)
	if a.move(k, mine); a.overload <= most {
		traded := a.mayTake(j, k) && a.mayTake(k, j)
		if traded {
			a.trade(j, k)
		}
		if a.holds(most) {
			return
		}
		if traded {
			a.trade(j, k)
		}
	}
	a.move(j, mine)
	a.move(k, theirs)
}

func (a *annealer) mayTake(j, placeOf int32) bool {
	first, last := a.window(j)
	return first <= a.position[placeOf] && a.position[placeOf] <= last
}

func (a *annealer) trade(j, k int32) {
	a.position[j], a.position[k] = a.position[k], a.position[j]
	a.order[a.position[j]], a.order[a.position[k]] = j, k
}
