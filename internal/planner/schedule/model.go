package schedule

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// model is a Problem in the form that is quick to search. Time is in whole ticks, so that sums are exact
// and bounds can be rounded up. Each slot of an agent is a lane, which does one job at a time.
type model struct {
	effort        []int64
	after, before [][]int32
	resources     [][]int32
	units         []int
	edges         int // dependencies and uses of resources
	started       []bool
	// tail is a job's effort, with that of the longest chain that waits for it.
	tail []int64
	// A class is the jobs that have the same agents and resources.
	classOf []int32
	classes []class

	agentOf   []int32 // by lane
	firstLane []int32 // by agent, with the end of the last

	tick, scale float64 // a tick is tick/scale of effort
	bound       int64
}

type class struct {
	agents    []int32
	set       set
	resources []int32
	lanes     int64
	work      int64
}

// set holds agents, one to a bit.
type set []uint64

func newSet(size int) set      { return make(set, (size+63)/64) }
func (s set) has(i int32) bool { return s[i/64]&(1<<(i%64)) != 0 }
func (s set) add(i int32)      { s[i/64] |= 1 << (i % 64) }
func (s set) remove(i int32)   { s[i/64] &^= 1 << (i % 64) }

// shared returns how many members two sets have in common.
func (s set) shared(other set) (n int) {
	for i, word := range s {
		n += bits.OnesCount64(word & other[i])
	}
	return n
}

func newModel(p Problem) *model {
	n := len(p.Jobs)
	m := &model{
		after: make([][]int32, n), before: make([][]int32, n), resources: make([][]int32, n), started: make([]bool, n),
		classOf: make([]int32, n), units: slices.Clone(p.Units),
	}
	m.measure(p.Jobs)
	users := make([]int, len(p.Units))
	for j, job := range p.Jobs {
		m.after[j], m.started[j] = narrow(job.After), job.Started
		m.edges += len(job.After) + len(job.Resources)
		for _, first := range job.After {
			m.before[first] = append(m.before[first], int32(j))
		}
		for _, r := range job.Resources {
			users[r]++
		}
	}
	for j, job := range p.Jobs {
		// A resource with a unit for everyone holds nobody up.
		m.resources[j] = slices.DeleteFunc(narrow(job.Resources), func(r int32) bool { return p.Units[r] >= users[r] })
	}
	for r := range m.units {
		m.units[r] = min(m.units[r], users[r])
	}
	m.layLanes(p)
	m.classify(p)
	m.findTails()
	m.bound = m.lowerBound()
	return m
}

func narrow(numbers []int) []int32 {
	out := make([]int32, len(numbers))
	for i, n := range numbers {
		out[i] = int32(n)
	}
	return out
}

// measure chooses the largest tick that gives every effort to nine places, or to fewer if they are vast.
func (m *model) measure(jobs []Job) {
	var total float64
	for _, job := range jobs {
		total += job.Effort
	}
	for m.scale = 1e9; total*m.scale > 1e15; {
		m.scale /= 10
	}
	var tick int64
	m.effort = make([]int64, len(jobs))
	for j, job := range jobs {
		m.effort[j] = int64(math.Round(job.Effort * m.scale))
		for rest := m.effort[j]; rest != 0; {
			tick, rest = rest, tick%rest
		}
	}
	tick = max(tick, 1)
	for j := range m.effort {
		m.effort[j] /= tick
	}
	m.tick = float64(tick)
}

func (m *model) inEffort(ticks int64) float64 { return float64(ticks) * m.tick / m.scale }

func (m *model) layLanes(p Problem) {
	could, running := make([]int, len(p.Slots)), make([]int, len(p.Slots))
	for _, job := range p.Jobs {
		for _, agent := range job.Agents {
			if could[agent]++; job.Started {
				running[agent]++
			}
		}
	}
	for agent, slots := range p.Slots {
		m.firstLane = append(m.firstLane, int32(len(m.agentOf)))
		m.agentOf = append(m.agentOf, slices.Repeat([]int32{int32(agent)}, max(min(slots, could[agent], MaxSlots), running[agent]))...)
	}
	m.firstLane = append(m.firstLane, int32(len(m.agentOf)))
}

func (m *model) lanesOf(agent int32) int32 { return m.firstLane[agent+1] - m.firstLane[agent] }

func (m *model) classify(p Problem) {
	known := map[string]int32{}
	var key []byte
	for j, job := range p.Jobs {
		key = binary.AppendUvarint(key[:0], uint64(len(job.Agents)))
		for _, agent := range job.Agents {
			key = binary.AppendUvarint(key, uint64(agent))
		}
		for _, r := range m.resources[j] {
			key = binary.AppendUvarint(key, uint64(r))
		}
		c, ok := known[string(key)]
		if !ok {
			c = int32(len(m.classes))
			known[string(key)] = c
			fresh := class{agents: narrow(job.Agents), set: newSet(len(p.Slots)), resources: m.resources[j]}
			for _, agent := range fresh.agents {
				fresh.set.add(agent)
				fresh.lanes += int64(m.lanesOf(agent))
			}
			m.classes = append(m.classes, fresh)
		}
		m.classOf[j] = c
		m.classes[c].work += m.effort[j]
	}
}

func (m *model) findTails() {
	m.tail = slices.Clone(m.effort)
	waiting := make([]int, len(m.effort))
	var last []int32
	for j, later := range m.before {
		if waiting[j] = len(later); waiting[j] == 0 {
			last = append(last, int32(j))
		}
	}
	for i := 0; i < len(last); i++ {
		for _, first := range m.after[last[i]] {
			m.tail[first] = max(m.tail[first], m.effort[first]+m.tail[last[i]])
			if waiting[first]--; waiting[first] == 0 {
				last = append(last, first)
			}
		}
	}
}
