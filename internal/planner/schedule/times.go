package schedule

import (
	"math"
	"slices"
)

// solution is a schedule without its times: each job starts as soon as it can, taken in this order. The
// order keeps the dependencies, and begins with the jobs that have started.
type solution struct {
	order []int32
	lane  []int32 // by job
}

func (s solution) clone() solution { return solution{slices.Clone(s.order), slices.Clone(s.lane)} }

// times works out when a solution's jobs end. It is the search's inner loop, and allocates nothing.
type times struct {
	*model
	end    []int64   // by job
	finish []int64   // by lane
	free   [][]int64 // by resource, a heap of when each unit is
}

func (m *model) newTimes() *times {
	t := &times{model: m, end: make([]int64, len(m.effort)), finish: make([]int64, len(m.agentOf))}
	for _, units := range m.units {
		t.free = append(t.free, make([]int64, units))
	}
	return t
}

// of returns a solution's makespan.
func (t *times) of(s solution) int64 {
	t.lateness(s, 0, math.MaxInt64)
	return t.makespan()
}

func (t *times) makespan() (last int64) {
	for _, finish := range t.finish {
		last = max(last, finish)
	}
	return last
}

// lateness returns by how much the lanes finish after the target, in all. It gives up once that is over most.
func (t *times) lateness(s solution, target, most int64) (late int64) {
	end, finish := t.end, t.finish
	clear(finish)
	for _, units := range t.free {
		clear(units)
	}
	for _, j := range s.order {
		lane := s.lane[j]
		start := finish[lane]
		for _, first := range t.after[j] {
			start = max(start, end[first])
		}
		if len(t.resources[j]) > 0 {
			start = t.takeUnits(j, start)
		}
		end[j] = start + t.effort[j]
		if end[j] > target {
			if late += end[j] - max(target, finish[lane]); late > most {
				return late
			}
		}
		finish[lane] = end[j]
	}
	return late
}

func (t *times) takeUnits(j int32, start int64) int64 {
	for _, r := range t.resources[j] {
		start = max(start, t.free[r][0])
	}
	for _, r := range t.resources[j] {
		units := t.free[r]
		units[0] = start + t.effort[j]
		for at, child := 0, 1; child < len(units); at, child = child, 2*child+1 {
			if child+1 < len(units) && units[child+1] < units[child] {
				child++
			}
			if units[at] <= units[child] {
				break
			}
			units[at], units[child] = units[child], units[at]
		}
	}
	return start
}

// causes returns, for each job, one whose end it starts at because it must, or -1. A dependency comes first.
func (t *times) causes(s solution, cause []int32) []int32 {
	type release struct {
		resource int32
		at       int64
	}
	released := map[release]int32{}
	previous := slices.Repeat([]int32{-1}, len(t.finish))
	for _, j := range s.order {
		start := t.end[j] - t.effort[j]
		cause[j] = -1
		for _, r := range t.resources[j] {
			if user, ok := released[release{r, start}]; ok {
				cause[j] = user
			}
			released[release{r, t.end[j]}] = j
		}
		if last := previous[s.lane[j]]; last >= 0 && t.end[last] == start {
			cause[j] = last
		}
		for _, first := range t.after[j] {
			if t.end[first] == start {
				cause[j] = first
			}
		}
		previous[s.lane[j]] = j
	}
	return cause
}

func (t *times) criticalPath(s solution, makespan int64) []int {
	path := []int{}
	// If the dependencies alone explain the makespan, theirs is the chain to show.
	if first := slices.IndexFunc(s.order, func(j int32) bool { return t.tail[j] == makespan }); first >= 0 {
		for next, j := 0, s.order[first]; next >= 0; {
			path = append(path, int(j))
			later := t.before[j]
			if next = slices.IndexFunc(later, func(k int32) bool { return t.tail[k] == t.tail[j]-t.effort[j] }); next >= 0 {
				j = later[next]
			}
		}
		return path
	}
	cause := t.causes(s, make([]int32, len(t.end)))
	for j := int32(slices.Index(t.end, makespan)); j >= 0; j = cause[j] {
		path = append(path, int(j))
	}
	slices.Reverse(path)
	return path
}
