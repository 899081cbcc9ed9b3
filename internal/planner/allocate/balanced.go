package allocate

import (
	"fmt"
	"slices"
)

// balanced places all that can be placed, by priority, and then evens out the load. A card is placed only
// together with the cards that it needs.
func (g *graph) balanced(cards []int) (decisions []decision) {
	p := &packing{graph: g, owner: map[int]int{}, held: make([][]int, len(g.Agents))}
	// hopeless marks the cards that will stay out. It begins with those that are needed, and not ours to place.
	hopeless := map[int]bool{}
	for _, i := range cards {
		for _, need := range g.needs[i] {
			hopeless[need] = g.Cards[need].open()
		}
	}
	for _, i := range cards {
		hopeless[i] = false
	}
	stranded := func(i int) bool { _, placed := p.owner[i]; return g.Cards[i].open() && !placed }
	for _, i := range cards {
		if stranded(i) && !hopeless[i] {
			p.placeAll(g.withNeeds([]int{i}, func(need int) bool { return stranded(need) && !hopeless[need] }), hopeless)
		}
	}
	p.evenOut(cards)

	for _, i := range cards {
		waits := slices.DeleteFunc(slices.Clone(g.needs[i]), func(need int) bool { return !stranded(need) })
		switch a, placed := p.owner[i]; {
		case placed:
			decisions = append(decisions, decision{i, g.whyHad(i, g.Agents[a], func(agent Agent) string {
				return fmt.Sprintf("it keeps the load even, with %s at %s of %s", agent.Name, amount(agent.Load), amount(agent.Capacity))
			})})
		case len(waits) > 0 && len(g.able[i]) > 0:
			decisions = append(decisions, decision{i, "it waits for " + g.refs(waits) + ", which nobody has been given"})
		default:
			decisions = append(decisions, decision{i, g.whyNobody(i)})
		}
	}
	for i, a := range p.owner {
		g.Cards[i].Assignee = g.Agents[a].Name
	}
	return decisions
}

// placeAll places cards that each come after those that they need, or else none of them.
func (p *packing) placeAll(cards []int, hopeless map[int]bool) {
	p.undo = p.undo[:0]
	doomed := false
	for _, i := range cards {
		hopeless[i] = len(p.able[i]) == 0 || slices.ContainsFunc(p.needs[i], func(need int) bool { return hopeless[need] })
		doomed = doomed || hopeless[i]
	}
	for n := 0; !doomed && n < len(cards); n++ {
		if p.place(cards[n]) {
			continue
		}
		// With no work left to try again, what did fit stays.
		if hopeless[cards[n]] = n == 0 || p.work <= 0; p.work > 0 {
			p.rollBack(0)
		}
		doomed = true
	}
	hopeless[cards[len(cards)-1]] = doomed
}

// evenOut moves and swaps cards for as long as that lowers the strain.
func (p *packing) evenOut(cards []int) {
	for improved := true; improved && p.polish > 0; {
		improved = false
		for _, i := range cards {
			if from, placed := p.owner[i]; placed && p.polish > 0 {
				improved = p.relieve(i, from) || improved
			}
		}
	}
}

func (p *packing) relieve(i, from int) bool {
	helps := func(to int, effort float64) bool {
		return effort > 0 && p.Agents[to].fits(effort) && exceeds(-p.Agents[from].strain(-effort), p.Agents[to].strain(effort))
	}
	effort := p.Cards[i].Effort
	for _, to := range p.able[i] {
		if p.polish--; to == from || p.Agents[to].Load*p.Agents[from].Capacity >= p.Agents[from].Load*p.Agents[to].Capacity {
			continue
		}
		if helps(to, effort) {
			p.shift(i, from, to)
			return true
		}
		p.polish -= len(p.held[to])
		for _, j := range p.held[to] {
			if helps(to, effort-p.Cards[j].Effort) && slices.Contains(p.able[j], from) {
				p.shift(i, from, to)
				p.shift(j, to, from)
				return true
			}
		}
	}
	return false
}
