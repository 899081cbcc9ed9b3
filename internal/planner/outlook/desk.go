package outlook

import (
	"cmp"
	"slices"
)

// maxGaps keeps a desk's pace a recent one.
const maxGaps = 200

// desk is where cards wait for people: to be started, or to be reviewed. It takes one card after another, with gaps between.
// A gap counts only working time in which there was a card to take, so a team that ran out of work does not look slow.
type desk struct {
	// first are the gaps after the desk had nothing to take, and next those that followed a card directly.
	first, next []float64
	// sorted has them all, and elapsed is how long the present one has lasted.
	sorted  []float64
	elapsed float64
	doubt   float64
}

// turn is a card's wait at a desk, as readings of the working clock.
type turn struct{ ready, taken float64 }

// deskOf learns from turns in the order in which they were taken. waiting is when the oldest that is still open became ready.
func deskOf(turns []turn, waiting, now float64) desk {
	var d desk
	last := -memory
	for n, t := range turns {
		gap := t.taken - max(last, t.ready)
		if n >= len(turns)-maxGaps {
			d.sorted = append(d.sorted, gap)
			if t.ready <= last {
				d.next = append(d.next, gap)
			} else {
				d.first = append(d.first, gap)
			}
		}
		last = t.taken
	}
	d.doubt, d.elapsed = doubtOf(d.sorted), now-max(last, waiting)
	if len(d.first) < minExamples {
		d.first = slices.Clone(d.sorted)
	}
	if len(d.next) < minExamples {
		d.next = slices.Clone(d.sorted)
	}
	slices.Sort(d.sorted)
	return d
}

// reviews is how people review.
type reviews struct {
	desk
	// busiest gave the most verdicts, which were that share of all.
	busiest string
	share   float64
}

func (p *past) reviews() (r reviews) {
	var turns []turn
	given, now := map[string]int{}, p.clock.Reading(0)
	waiting := now
	for i, c := range p.Cards {
		for _, s := range p.spans(i) {
			verdict, judged := p.verdictIn(c, s)
			if !judged {
				continue
			}
			turns = append(turns, turn{p.clock.Reading(s.from), p.clock.Reading(p.moment(verdict.At))})
			if given[verdict.By]++; given[verdict.By] > given[r.busiest] {
				r.busiest = verdict.By
			}
		}
		if p.awaitsVerdict(c) {
			waiting = min(waiting, p.clock.Reading(p.moment(c.lastStep().At)))
		}
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.taken, b.taken) })
	r.desk, r.share = deskOf(turns, waiting, now), float64(given[r.busiest])/float64(max(1, len(turns)))
	return r
}

func (p *past) awaitsVerdict(c Card) bool {
	_, judged := p.verdictIn(c, span{stage: Review, from: p.moment(c.lastStep().At)})
	return c.Stage() == Review && !judged && (c.NeedsReview || !c.byAgent())
}

// clerk is a desk during one trial.
type clerk struct {
	*desk
	dice        dice
	pace        float64
	first, next series
	// due means that it has a time at which it takes its next card.
	due bool
}

func (d *desk) open(dice dice) clerk {
	c := clerk{desk: d, dice: dice, first: series{values: d.first}, next: series{values: d.next}}
	c.pace = c.dice.factor(d.doubt)
	return c
}

// gap returns the working time until the next card is taken.
func (c *clerk) gap(when occasion) float64 {
	switch {
	case when == atOutset && c.elapsed > 0:
		return c.dice.remainder(c.sorted, c.elapsed)
	case when == afterTaking:
		return c.pace * c.next.draw(&c.dice)
	}
	return c.pace * c.first.draw(&c.dice)
}

// occasion is what has a clerk look at its queue.
type occasion uint8

const (
	atOutset occasion = iota
	afterTaking
	afterChange
)
