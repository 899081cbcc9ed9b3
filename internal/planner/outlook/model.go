package outlook

import (
	"fmt"
	"math"
	"slices"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// model is what the trials share: what has been learned, and the work that is left.
type model struct {
	*past
	people  people
	reviews reviews
	// The kinds of card. One with too few examples is another's.
	byPeople, reviewed, unreviewed *kind
	prices                         prices
	// agentsKnown and peopleKnown mean that enough of their cards have been finished.
	agentsKnown, peopleKnown bool

	jobs []job
	// lanes say how many cards each agent or person has room for. crews list the lanes that can take a job.
	lanes []int
	crews []crew
	// spent is what today's runs have used.
	spent   leg
	wanted  int
	leftOut []wire.LeftOut
	notes   []string
}

func modelOf(plan Plan) *model {
	m := &model{past: pastOf(plan), leftOut: []wire.LeftOut{}, notes: []string{}}
	cards := m.choose()
	if len(m.samples) < MinSamples {
		m.note("A date needs %d finished cards, and the plan has %d.", MinSamples, len(m.samples))
		return m
	}
	m.learn()
	m.makeJobs(cards)
	m.countSpent()
	return m
}

func (m *model) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(m.notes, text) {
		m.notes = append(m.notes, text)
	}
}

// choose returns the open cards that take part. A card in the backlog does only if it is wanted or needed.
func (m *model) choose() (cards []int) {
	stuck := make([]string, len(m.Cards))
	for _, i := range m.order {
		if m.Cards[i].Stage() == Done {
			continue
		}
		stuck[i] = m.Cards[i].Stuck
		for _, need := range m.needs[i] {
			if stuck[i] == "" && stuck[need] != "" {
				stuck[i] = fmt.Sprintf("it waits for #%d, which is left out", m.Cards[need].Number)
			}
		}
	}
	needed := make([]bool, len(m.Cards))
	for _, i := range slices.Backward(m.order) {
		c := m.Cards[i]
		needed[i] = (needed[i] || c.Wanted) && c.Stage() != Done && stuck[i] == ""
		for _, need := range m.needs[i] {
			needed[need] = needed[need] || needed[i]
		}
	}
	return m.withoutIdle(stuck, needed)
}

func (m *model) withoutIdle(stuck []string, needed []bool) (cards []int) {
	idle := make([]bool, len(m.Cards))
	for _, i := range m.order {
		waitsForIdle := slices.ContainsFunc(m.needs[i], func(need int) bool { return idle[need] })
		idle[i] = !needed[i] && m.Cards[i].Stage() != Done && (m.Cards[i].Stage() == Backlog || waitsForIdle)
	}
	for i, c := range m.Cards {
		switch {
		case stuck[i] != "" && c.Wanted:
			m.leftOut = append(m.leftOut, wire.LeftOut{TaskName: c.TaskName, Reason: stuck[i]})
		case stuck[i] == "" && !idle[i] && c.Stage() != Done:
			cards = append(cards, i)
			if c.Wanted {
				m.wanted++
			}
		}
	}
	return cards
}

func (m *model) learn() {
	for _, i := range m.samples {
		for _, run := range m.Cards[i].Runs {
			if run.USD != nil {
				m.prices.known = append(m.prices.known, *run.USD)
			}
		}
	}
	var byPeople, reviewed, unreviewed []path
	for _, i := range m.samples {
		switch path := m.pathOf(i, m.prices.of); {
		case !m.Cards[i].byAgent():
			byPeople = append(byPeople, path)
		case path.reviewed():
			reviewed = append(reviewed, path)
		default:
			unreviewed = append(unreviewed, path)
		}
	}
	byAgents := slices.Concat(reviewed, unreviewed)
	m.agentsKnown, m.peopleKnown = len(byAgents) >= minExamples, len(byPeople) >= minExamples
	m.byPeople = kindOf(enoughOr(byPeople, byAgents))
	m.reviewed = kindOf(enoughOr(reviewed, byAgents))
	m.unreviewed = kindOf(enoughOr(unreviewed, untilReview(byAgents)))
	m.people, m.reviews = m.past.people(), m.past.reviews()
	if known := len(m.prices.known); known > 0 && m.prices.borrowed > 0 {
		m.note("%s had no cost, and counted as much as the %d that had.", say.Count(m.prices.borrowed, "run"), known)
	}
}

func enoughOr(own, others []path) []path {
	if len(own) >= minExamples {
		return own
	}
	return slices.Clone(others)
}

// untilReview returns paths as they would have gone with no review.
func untilReview(paths []path) (cut []path) {
	for _, p := range paths {
		if first := slices.IndexFunc(p.legs, func(l leg) bool { return l.kind == inReview }); first >= 0 {
			p.legs = p.legs[:first]
		}
		cut = append(cut, p)
	}
	return cut
}

// midnight returns the start of the UTC day of a moment, by which the caps count.
func (m *model) midnight(at float64) float64 {
	now := float64(m.Now.Unix())
	return math.Floor((now+at)/day)*day - now
}

func (m *model) countSpent() {
	for _, c := range m.Cards {
		for _, run := range c.Runs {
			if m.moment(run.At) < m.midnight(0) {
				continue
			}
			if m.spent.tokens += run.Tokens; run.USD != nil {
				m.spent.usd += *run.USD
			}
		}
	}
}
