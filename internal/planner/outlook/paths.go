package outlook

import (
	"cmp"
	"math"
	"slices"
)

// minExamples is how many of a kind it takes to learn from them alone.
const minExamples = 5

// legKind is what a card is doing during a leg.
type legKind uint8

const (
	working legKind = iota
	inReview
	asking
	// idling is any other wait: for a landing, an agent's review, or a person to take the card up again.
	idling
	legKinds
)

// leg is a part of a card's way to done. How long a review waits is up to the desk, and not to the leg.
type leg struct {
	kind        legKind
	seconds     float64
	usd, tokens float64
}

// path is how one card went from its start to done, with every retry and round of review.
type path struct {
	legs []leg
	// effort is the card's, and once the path is in a kind, that raised to the kind's power.
	effort float64
}

func (p path) sum(of func(leg) float64) (total float64) {
	for _, l := range p.legs {
		total += of(l)
	}
	return total
}

func workOf(l leg) float64 {
	if l.kind == working {
		return l.seconds
	}
	return 0
}

func usdOf(l leg) float64 { return l.usd }

func (p path) reviewed() bool {
	return slices.ContainsFunc(p.legs, func(l leg) bool { return l.kind == inReview })
}

// pathOf reads a finished card. price gives the cost of a run.
func (p *past) pathOf(i int, price func(Run) float64) path {
	c := p.Cards[i]
	out, runs, lastWork := path{effort: effortOf(c)}, c.Runs, -1
	charge := func(before float64) {
		for ; lastWork >= 0 && len(runs) > 0 && p.moment(runs[0].At) < before; runs = runs[1:] {
			out.legs[lastWork].usd += price(runs[0])
			out.legs[lastWork].tokens += runs[0].Tokens
		}
	}
	for _, s := range p.spans(i) {
		if s.stage == Active {
			charge(s.from)
			lastWork = len(out.legs)
		}
		out.legs = append(out.legs, p.legsOf(c, s)...)
	}
	charge(math.Inf(1))
	return out
}

// legsOf returns the legs that a stay makes. It has one at least, unless an agent's card was only waiting for a slot.
func (p *past) legsOf(c Card, s span) []leg {
	length := func(from, to float64) float64 {
		if c.byAgent() && s.stage != Blocked {
			return to - from
		}
		return p.working(from, to)
	}
	verdict, judged := p.verdictIn(c, s)
	switch {
	case s.stage == Active:
		return []leg{{kind: working, seconds: length(s.from, s.to)}}
	case s.stage == Blocked:
		return []leg{{kind: asking, seconds: length(s.from, s.to)}}
	case judged && p.moment(verdict.At) == s.to:
		return []leg{{kind: inReview}}
	case judged:
		return []leg{{kind: inReview}, {kind: idling, seconds: length(p.moment(verdict.At), s.to)}}
	case s.stage == Ready && c.byAgent():
		return nil
	}
	return []leg{{kind: idling, seconds: length(s.from, s.to)}}
}

func effortOf(c Card) float64 { return max(c.Effort, 0.1) }

// place is a leg of one of a kind's paths.
type place struct{ path, leg int }

// kind holds the paths of cards that are alike.
type kind struct {
	paths []path
	// places has the legs of each kind, shortest first.
	places [legKinds][]place
	// reworks are the legs of work that follow another.
	reworks []place
	// power says how work grows with effort: 1 is in proportion, and 0 is not at all.
	power float64
	// workDoubt and costDoubt say how well the paths tell their own means.
	workDoubt, costDoubt float64
}

func kindOf(paths []path) *kind {
	k := &kind{paths: paths, power: fitPower(paths)}
	var work, cost []float64
	for i, p := range paths {
		worked := false
		for n, l := range p.legs {
			k.places[l.kind] = append(k.places[l.kind], place{i, n})
			if l.kind == working && worked {
				k.reworks = append(k.reworks, place{i, n})
			}
			worked = worked || l.kind == working
		}
		size := math.Pow(p.effort, k.power)
		work, cost = append(work, p.sum(workOf)/size), append(cost, p.sum(usdOf)/size)
		k.paths[i].effort = size
	}
	for _, places := range k.places {
		slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(k.leg(a).seconds, k.leg(b).seconds) })
	}
	k.workDoubt, k.costDoubt = doubtOf(work), doubtOf(cost)
	return k
}

func (k *kind) leg(at place) leg { return k.paths[at.path].legs[at.leg] }

// longerThan returns the legs of a kind that lasted at least some seconds.
func (k *kind) longerThan(of legKind, seconds float64) []place {
	first, _ := slices.BinarySearchFunc(k.places[of], seconds, func(at place, seconds float64) int { return cmp.Compare(k.leg(at).seconds, seconds) })
	return k.places[of][first:]
}

// fitPower fits a line to the logarithms of effort and work. Where the paths cannot tell, effort is taken at its word.
func fitPower(paths []path) float64 {
	var n, x, y, xx, xy float64
	for _, p := range paths {
		if work := p.sum(workOf); work > 0 {
			effort, took := math.Log(p.effort), math.Log(work)
			n, x, y, xx, xy = n+1, x+effort, y+took, xx+effort*effort, xy+effort*took
		}
	}
	const leastSpread = 1
	if n < minExamples || xx-x*x/n < leastSpread {
		return 1
	}
	return min(1, max(0, (xy-x*y/n)/(xx-x*x/n)))
}

// prices gives a run of unknown cost that of a known one, each in turn.
type prices struct {
	known          []float64
	next, borrowed int
}

func (p *prices) of(run Run) float64 {
	if run.USD != nil {
		return *run.USD
	}
	if p.borrowed++; len(p.known) == 0 {
		return 0
	}
	p.next++
	return p.known[p.next%len(p.known)]
}
