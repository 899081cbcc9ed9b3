// Package schedule says who does each job and when. It knows nothing of boards: jobs, agents and resources
// are numbers, and time is in units of effort.
package schedule

// Problem is work to be done. It has no cycle, and each job has an agent and a unit of each of its resources.
type Problem struct {
	Jobs []Job
	// Slots is how many jobs each agent does at once. Units is how many jobs each resource serves at once.
	Slots, Units []int
}

// Job is one piece of work, done by one agent without a break.
type Job struct {
	Effort float64
	// After holds the jobs that must end first. Agents holds those who may do it, in rising order.
	After, Agents, Resources []int
	// Started means that it runs from time 0, with its one agent, and that it is after nothing. There must be
	// slots and units for all such jobs.
	Started bool
}

// MaxSlots is the most that an agent's slots count for.
const MaxSlots = 256

// Schedule is a solution to a Problem.
type Schedule struct {
	// Placements has one for each job.
	Placements []Placement
	Makespan   float64
	// LowerBound is a time that no schedule can beat.
	LowerBound float64
	// CriticalPath is a chain of jobs from time 0 to the makespan. Each starts as the one before ends, because
	// it waits for that job, its agent or its resource.
	CriticalPath []int
	// Steps is how far the search went.
	Steps int64
}

// Placement is who does a job, and when. Lane tells an agent's slots apart.
type Placement struct {
	Agent, Lane int
	Start, End  float64
}

// Forecast returns what happens if each agent, whenever it is free, takes the first job that it can.
func Forecast(p Problem) Schedule {
	m := newModel(p)
	return m.schedule(m.dispatch(inOrder{}), 0)
}

func (m *model) schedule(s solution, steps int64) Schedule {
	t := m.newTimes()
	makespan := t.of(s)
	out := Schedule{
		Placements: make([]Placement, len(m.effort)), Makespan: m.inEffort(makespan), LowerBound: m.inEffort(m.bound),
		CriticalPath: t.criticalPath(s, makespan), Steps: steps,
	}
	for j, lane := range s.lane {
		agent := m.agentOf[lane]
		out.Placements[j] = Placement{int(agent), int(lane - m.firstLane[agent]), m.inEffort(t.end[j] - m.effort[j]), m.inEffort(t.end[j])}
	}
	return out
}
