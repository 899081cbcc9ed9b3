package outlook

import (
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/calendar"
)

const (
	day = 24 * 60 * 60.0
	// horizon is how far ahead a date is given.
	horizon = 3650 * day
	// memory is how far back times are told apart.
	memory = 3 * horizon
)

// past is a plan made ready for reading. From here on, a moment is a number of seconds from Now.
type past struct {
	Plan
	clock calendar.Clock
	// needs holds each card's dependencies and subtasks, without any that would close a cycle.
	needs [][]int
	// order has each card after all that it needs.
	order []int
	// samples are the latest finished cards, oldest first.
	samples []int
}

func pastOf(plan Plan) *past {
	p := &past{Plan: plan}
	first := 0.0
	for i, c := range p.Cards {
		first = min(first, p.moment(c.Made))
		if c.Stage() == Done {
			p.samples = append(p.samples, i)
		}
	}
	slices.SortStableFunc(p.samples, func(i, j int) int { return p.Cards[i].lastStep().At.Compare(p.Cards[j].lastStep().At) })
	p.samples = latest(p.samples, MaxSamples)
	p.clock = p.Calendar.Clock(p.hours(), p.Now, p.time(first), p.time(horizon))
	p.link()
	return p
}

func (p *past) moment(t time.Time) float64 { return min(0, max(-memory, t.Sub(p.Now).Seconds())) }

func (p *past) time(moment float64) time.Time {
	return p.Now.Add(time.Duration(min(moment, 2*horizon) * float64(time.Second)))
}

// working returns the working time between two moments.
func (p *past) working(from, to float64) float64 { return p.clock.Reading(to) - p.clock.Reading(from) }

func (p *past) link() {
	index := make(map[string]int, len(p.Cards))
	for i, c := range p.Cards {
		index[c.TaskID] = i
	}
	p.needs = make([][]int, len(p.Cards))
	for i, c := range p.Cards {
		for _, id := range c.Deps {
			if dep, known := index[id]; known {
				p.needs[i] = append(p.needs[i], dep)
			}
		}
		if parent, known := index[c.ParentID]; known && !slices.Contains(c.Deps, c.ParentID) {
			p.needs[parent] = append(p.needs[parent], i)
		}
	}
	p.sort()
}

func (p *past) sort() {
	entered, placed := make([]bool, len(p.Cards)), make([]bool, len(p.Cards))
	var visit func(i int)
	visit = func(i int) {
		if entered[i] {
			return
		}
		entered[i] = true
		for _, need := range p.needs[i] {
			visit(need)
		}
		p.needs[i] = slices.DeleteFunc(p.needs[i], func(need int) bool { return !placed[need] })
		placed[i], p.order = true, append(p.order, i)
	}
	for i := range p.Cards {
		visit(i)
	}
}

// readyAt returns when a card had been made and all that it needs was done, which is Now if something is not.
func (p *past) readyAt(i int) float64 {
	ready := p.moment(p.Cards[i].Made)
	for _, need := range p.needs[i] {
		at, done := p.Cards[need].Finished()
		if !done {
			return 0
		}
		ready = max(ready, p.moment(at))
	}
	return ready
}

// span is a card's stay in one stage. The last of an open card ends Now.
type span struct {
	stage    Stage
	from, to float64
}

// spans returns a card's stays since it was started. One that went straight to done has none. A parent that people
// kept in progress starts when its subtasks are done, since that time was theirs.
func (p *past) spans(i int) (spans []span) {
	c, earliest := p.Cards[i], -memory
	if !c.byAgent() && slices.ContainsFunc(p.needs[i], func(need int) bool { return p.Cards[need].ParentID == c.TaskID }) {
		earliest = p.readyAt(i)
	}
	for n, step := range c.Steps {
		s := span{stage: step.To, from: p.moment(step.At)}
		if n+1 < len(c.Steps) {
			s.to = p.moment(c.Steps[n+1].At)
		}
		s.from = min(s.to, max(s.from, earliest))
		started := len(spans) > 0 || s.stage == Active || s.stage == Review
		if started && s.stage != Done {
			spans = append(spans, s)
		}
	}
	return spans
}

// verdictIn returns the first verdict in a stay in review.
func (p *past) verdictIn(c Card, s span) (Verdict, bool) {
	for _, v := range c.Verdicts {
		if at := p.moment(v.At); s.stage == Review && at >= s.from && at <= s.to {
			return v, true
		}
	}
	return Verdict{}, false
}

func latest[T any](list []T, most int) []T { return list[max(0, len(list)-most):] }
