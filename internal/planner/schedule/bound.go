package schedule

import (
	"cmp"
	"slices"
)

// lowerBound is the longest chain of jobs, or the time that some agents or some resource need for the work
// that nothing else can do.
func (m *model) lowerBound() (bound int64) {
	atLeast := func(work, lanes int64) {
		if lanes > 0 {
			bound = max(bound, (work+lanes-1)/lanes)
		}
	}
	var total int64
	onResource := make([]int64, len(m.units))
	for j, effort := range m.effort {
		bound, total = max(bound, m.tail[j]), total+effort
		for _, r := range m.resources[j] {
			onResource[r] += effort
		}
	}
	atLeast(total, int64(len(m.agentOf)))
	for r, work := range onResource {
		atLeast(work, int64(m.units[r]))
	}
	// Each of the most pressed classes is tried alone, and together with those before it.
	const tried = 64
	pressed := slices.SortedStableFunc(slices.Values(m.classes), func(a, b class) int {
		return cmp.Compare(float64(b.work)/float64(b.lanes), float64(a.work)/float64(a.lanes))
	})
	together, lanes := newSet(len(m.firstLane)-1), int64(0)
	for _, c := range pressed[:min(tried, len(pressed))] {
		for _, agent := range c.agents {
			if !together.has(agent) {
				together.add(agent)
				lanes += int64(m.lanesOf(agent))
			}
		}
		atLeast(m.confinedTo(c.set), c.lanes)
		atLeast(m.confinedTo(together), lanes)
	}
	return bound
}

func (m *model) confinedTo(agents set) (work int64) {
	for _, c := range m.classes {
		if c.set.shared(agents) == len(c.agents) {
			work += c.work
		}
	}
	return work
}
