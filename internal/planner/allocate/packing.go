package allocate

import (
	"cmp"
	"slices"
)

// packing is cards on their way to agents. Every change can be undone.
type packing struct {
	*graph
	owner map[int]int // a card to its agent
	held  [][]int     // by agent
	undo  []step
}

type step struct{ card, from int }

func (p *packing) put(i, a int) {
	from, placed := p.owner[i]
	if !placed {
		from = nobody
	}
	p.undo = append(p.undo, step{i, from})
	p.shift(i, from, a)
}

func (p *packing) shift(i, from, to int) {
	if from != nobody {
		at := slices.Index(p.held[from], i)
		p.held[from] = slices.Delete(p.held[from], at, at+1)
		p.Agents[from].Load -= p.Cards[i].Effort
		delete(p.owner, i)
	}
	if to != nobody {
		p.held[to] = append(p.held[to], i)
		p.Agents[to].Load += p.Cards[i].Effort
		p.owner[i] = to
	}
}

func (p *packing) rollBack(mark int) {
	for _, s := range slices.Backward(p.undo[mark:]) {
		now, placed := p.owner[s.card]
		if !placed {
			now = nobody
		}
		p.shift(s.card, now, s.from)
	}
	p.undo = p.undo[:mark]
}

// strain is what more effort adds to the sum of each load squared over its capacity. That sum is least
// when all are equally full.
func (a Agent) strain(effort float64) float64 { return effort * (2*a.Load + effort) / a.Capacity }

// lightest returns the agent that a card would strain least, of those that can take it.
func (p *packing) lightest(i int) int {
	best, effort := nobody, p.Cards[i].Effort
	for _, a := range p.able[i] {
		if agent := p.Agents[a]; agent.fits(effort) && (best == nobody || exceeds(p.Agents[best].strain(effort), agent.strain(effort))) {
			best = a
		}
	}
	p.work -= len(p.able[i])
	return best
}

// place finds a card room, by moving others if it must. That is how rare skills are spared.
func (p *packing) place(i int) bool {
	var free float64
	for _, agent := range p.Agents {
		free += max(0, agent.free())
	}
	return !exceeds(p.Cards[i].Effort, free) && (p.displace(i, map[int]bool{}) || p.repack(i))
}

// displace puts a card with an agent, who hands cards on to others until it has room. Each agent is asked once.
func (p *packing) displace(i int, asked map[int]bool) bool {
	if a := p.lightest(i); a != nobody {
		p.put(i, a)
		return true
	}
	for _, a := range p.able[i] {
		if asked[a] || p.work <= 0 || p.Agents[a].Capacity == 0 {
			continue
		}
		asked[a] = true
		mark, others := len(p.undo), slices.Clone(p.held[a])
		p.put(i, a)
		for _, other := range others {
			before := len(p.undo)
			if p.put(other, nobody); p.Cards[other].Effort == 0 || !p.displace(other, asked) {
				p.rollBack(before)
			} else if p.Agents[a].fits(0) {
				return true
			}
		}
		p.rollBack(mark)
	}
	return false
}

// repack tries every way to place a card with those that are placed, if they are few.
func (p *packing) repack(i int) bool {
	const few, patience = 40, 100_000
	if len(p.owner) > few || p.work <= 0 {
		return false
	}
	mark, cards := len(p.undo), append(slices.Concat(p.held...), i)
	for _, card := range cards {
		p.put(card, nobody)
	}
	slices.SortFunc(cards, func(i, j int) int {
		return cmp.Or(cmp.Compare(len(p.able[i]), len(p.able[j])), cmp.Compare(p.Cards[j].Effort, p.Cards[i].Effort), cmp.Compare(i, j))
	})
	if p.fill(cards, max(0, p.work-patience)) {
		return true
	}
	p.rollBack(mark)
	return false
}

func (p *packing) fill(cards []int, until int) bool {
	if len(cards) == 0 {
		return true
	}
	for _, a := range p.able[cards[0]] {
		if p.work--; p.work > until && p.Agents[a].fits(p.Cards[cards[0]].Effort) {
			mark := len(p.undo)
			if p.put(cards[0], a); p.fill(cards[1:], until) {
				return true
			}
			p.rollBack(mark)
		}
	}
	return false
}
