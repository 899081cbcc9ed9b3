package outlook

import (
	"fmt"
	"math"
	"slices"

	"github.com/planboard-dev/planboard/internal/text/say"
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

// round is how a card went from its start, or from being sent back, to a verdict or to done, with every retry and question.
// Rounds are learned from open cards too. The finished ones alone would be those that were seldom sent back.
type round struct {
	legs []leg
	// effort is the card's, and once the round is in a kind, that raised to the kind's power.
	effort           float64
	rework, sentBack bool
}

func (r round) sum(of func(leg) float64) (total float64) {
	for _, l := range r.legs {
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

// review returns the place of the round's review, or -1.
func (r round) review() int {
	return slices.IndexFunc(r.legs, func(l leg) bool { return l.kind == inReview })
}

// roundsOf returns a card's rounds that are over. price gives the cost of a run.
func (p *past) roundsOf(i int, price func(Run) float64) (rounds []round) {
	c, spans := p.Cards[i], p.spans(i)
	now, runs := round{effort: effortOf(c)}, c.Runs
	for n, s := range spans {
		legs := p.legsOf(c, s)
		if s.stage == Active {
			until := p.nextWork(spans[n+1:])
			for ; len(runs) > 0 && p.moment(runs[0].At) < until; runs = runs[1:] {
				legs[0].usd += price(runs[0])
				legs[0].tokens += runs[0].Tokens
			}
		}
		now.legs = append(now.legs, legs...)
		if now.review() >= 0 && n+1 < len(spans) {
			now.sentBack = true
			rounds, now = append(rounds, now), round{effort: now.effort, rework: true}
		}
	}
	if c.Stage() == Done {
		rounds = append(rounds, now)
	}
	return rounds
}

// nextWork returns when the first of some stays that is work began.
func (p *past) nextWork(spans []span) float64 {
	if n := slices.IndexFunc(spans, func(s span) bool { return s.stage == Active }); n >= 0 {
		return spans[n].from
	}
	return math.Inf(1)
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

// prices gives a run of unknown cost that of a known one, each in turn.
type prices struct {
	known          []float64
	next, borrowed int
	// estimated counts the known costs that come from a price.
	estimated int
}

func (p *prices) learn(run Run) {
	if run.USD != nil {
		p.known = append(p.known, *run.USD)
	}
	if run.Estimated {
		p.estimated++
	}
}

func (p *prices) estimateNote() string {
	return fmt.Sprintf("The cost rests on estimates: %d of %s reported only tokens, which the price table turned into dollars.",
		p.estimated, say.Count(len(p.known), "run"))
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
