package schedule

import "math/rand/v2"

// strain is the policy that a search starts from. It prefers jobs that long chains wait for, and jobs whose
// agents or resources have much to do, and it spares the agents that are in demand.
type strain struct {
	*model
	// demand is how much work each lane of an agent gets if all work is spread as evenly as skills allow.
	demand []float64
	// finish is when each class would be done at that, over its work.
	finish []float64
	// weight balances pressure against tails, and jitter is added to each job's urgency.
	weight float64
	jitter []float64
}

func (m *model) newStrain() strain {
	s := strain{model: m, demand: make([]float64, len(m.firstLane)-1), finish: make([]float64, len(m.classes)), weight: 1, jitter: make([]float64, len(m.effort))}
	// Each round shares a class's work among its agents, and then makes the busy ones dearer.
	const rounds = 20
	appeal := make([]float64, len(s.demand))
	for agent := range appeal {
		appeal[agent] = 1
	}
	for range rounds {
		clear(s.demand)
		for _, c := range m.classes {
			var all float64
			for _, agent := range c.agents {
				all += appeal[agent] * float64(m.lanesOf(agent))
			}
			for _, agent := range c.agents {
				s.demand[agent] += float64(c.work) * appeal[agent] / all
			}
		}
		for agent, demand := range s.demand {
			appeal[agent] *= float64(m.bound+1) / (demand + 1)
		}
	}
	onResource := make([]float64, len(m.units))
	for _, c := range m.classes {
		for _, r := range c.resources {
			onResource[r] += float64(c.work) / float64(m.units[r])
		}
	}
	for i, c := range m.classes {
		least := s.demand[c.agents[0]]
		for _, agent := range c.agents {
			least = min(least, s.demand[agent])
		}
		for _, r := range c.resources {
			least = max(least, onResource[r])
		}
		s.finish[i] = least / float64(c.work+1)
	}
	return s
}

// varied returns the policy with another weight, and with its urgencies shaken.
func (s strain) varied(random *rand.Rand) strain {
	s.weight = []float64{0.1, 0.5, 1, 4}[random.IntN(4)]
	s.jitter = make([]float64, len(s.effort))
	for j := range s.jitter {
		s.jitter[j] = 0.2 * float64(s.tail[j]) * random.Float64()
	}
	return s
}

func (s strain) urgency(job int32) float64 { return float64(s.tail[job]) + s.jitter[job] }
func (s strain) price(agent int32) float64 { return s.demand[agent] }

func (s strain) pressure(class int32, workLeft int64) float64 {
	return s.weight * s.finish[class] * float64(workLeft)
}
