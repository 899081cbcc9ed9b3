package schedule

import (
	"container/heap"
	"math"
	"slices"
)

// policy says which job a dispatcher starts first, and who does it.
type policy interface {
	// urgency orders the jobs of one class. pressure is added to it between classes.
	urgency(job int32) float64
	pressure(class int32, workLeft int64) float64
	// price is lowest for the agent that is best spared.
	price(agent int32) float64
}

// inOrder takes the first job, and gives it to the first agent.
type inOrder struct{}

func (inOrder) urgency(job int32) float64     { return -float64(job) }
func (inOrder) pressure(int32, int64) float64 { return 0 }
func (inOrder) price(int32) float64           { return 0 }

type entry struct {
	key float64
	job int32
}

// queue gives the entry with the greatest key first, and then the earliest job.
type queue []entry

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(e any)   { *q = append(*q, e.(entry)) }

func (q queue) Less(i, j int) bool {
	return q[i].key > q[j].key || q[i].key == q[j].key && q[i].job < q[j].job
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// dispatcher plays the work through, and never leaves an agent idle beside a job that it could start.
type dispatcher struct {
	*model
	policy
	solution
	now      int64
	waiting  []int   // by job, for how many others
	ready    []queue // by class
	active   []int32 // the classes with a job ready
	workLeft []int64 // by class
	running  queue   // soonest end first
	idle     set
	lanes    [][]int32 // by agent, those that are free
	spare    []int     // by resource
}

func (m *model) dispatch(p policy) solution {
	n, agents := len(m.effort), len(m.firstLane)-1
	d := &dispatcher{
		model: m, policy: p, solution: solution{make([]int32, 0, n), make([]int32, n)}, waiting: make([]int, n),
		ready: make([]queue, len(m.classes)), idle: newSet(agents), lanes: make([][]int32, agents), spare: slices.Clone(m.units),
	}
	for _, c := range m.classes {
		d.workLeft = append(d.workLeft, c.work)
	}
	for lane := range slices.Backward(m.agentOf) {
		d.freeLane(int32(lane))
	}
	for j := range int32(n) {
		if d.waiting[j] = len(m.after[j]); m.started[j] {
			d.start(j)
		} else if d.waiting[j] == 0 {
			d.offer(j)
		}
	}
	for len(d.order) < n {
		if at := d.choose(); at >= 0 {
			d.start(d.take(at))
			continue
		}
		for d.now = int64(-d.running[0].key); len(d.running) > 0 && int64(-d.running[0].key) == d.now; {
			d.end(heap.Pop(&d.running).(entry).job)
		}
	}
	return d.solution
}

func (d *dispatcher) offer(j int32) {
	c := d.classOf[j]
	if heap.Push(&d.ready[c], entry{d.urgency(j), j}); len(d.ready[c]) == 1 {
		d.active = append(d.active, c)
	}
}

// choose returns the place in active of the class whose job should start now, or -1 if none can.
func (d *dispatcher) choose() int {
	chosen, most := -1, math.Inf(-1)
	if d.idle.shared(d.idle) == 0 {
		return chosen
	}
	for at, c := range d.active {
		class := &d.classes[c]
		if class.set.shared(d.idle) == 0 || slices.ContainsFunc(class.resources, func(r int32) bool { return d.spare[r] == 0 }) {
			continue
		}
		if score := d.ready[c][0].key + d.pressure(c, d.workLeft[c]); score > most {
			chosen, most = at, score
		}
	}
	return chosen
}

func (d *dispatcher) take(at int) int32 {
	c := d.active[at]
	j := heap.Pop(&d.ready[c]).(entry).job
	if len(d.ready[c]) == 0 {
		d.active = slices.Delete(d.active, at, at+1)
	}
	return j
}

func (d *dispatcher) start(j int32) {
	agent := int32(-1)
	for _, other := range d.classes[d.classOf[j]].agents {
		if d.idle.has(other) && (agent < 0 || d.price(other) < d.price(agent)) {
			agent = other
		}
	}
	lanes := d.lanes[agent]
	d.lane[j], d.lanes[agent] = lanes[len(lanes)-1], lanes[:len(lanes)-1]
	if len(lanes) == 1 {
		d.idle.remove(agent)
	}
	for _, r := range d.resources[j] {
		d.spare[r]--
	}
	d.order = append(d.order, j)
	d.workLeft[d.classOf[j]] -= d.effort[j]
	heap.Push(&d.running, entry{-float64(d.now + d.effort[j]), j})
}

func (d *dispatcher) end(j int32) {
	d.freeLane(d.lane[j])
	for _, r := range d.resources[j] {
		d.spare[r]++
	}
	for _, later := range d.before[j] {
		if d.waiting[later]--; d.waiting[later] == 0 {
			d.offer(later)
		}
	}
}

func (d *dispatcher) freeLane(lane int32) {
	agent := d.agentOf[lane]
	d.lanes[agent] = append(d.lanes[agent], lane)
	d.idle.add(agent)
}
