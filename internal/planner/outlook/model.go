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
	// agentsKnown and peopleKnown mean that some of their work has been measured.
	agentsKnown, peopleKnown bool

	jobs []job
	// lanes say how many cards each agent or person has room for. crews list the lanes that can take a job.
	lanes   []int
	crews   []crew
	crewsOf [][]int // by lane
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
			m.prices.learn(run)
		}
	}
	var byPeople, reviewed, unreviewed []round
	var inProgress []float64
	for _, i := range slices.Concat(m.samples, m.open()) {
		c, rounds := m.Cards[i], m.roundsOf(i, m.prices.of)
		switch {
		case !c.byAgent():
			byPeople = append(byPeople, rounds...)
		case len(rounds) > 0 && rounds[0].review() >= 0:
			reviewed = append(reviewed, rounds...)
		default:
			unreviewed = append(unreviewed, rounds...)
		}
		if c.Stage() == Active && !c.byAgent() {
			spans := m.spans(i)
			inProgress = append(inProgress, m.working(spans[len(spans)-1].from, 0))
		}
	}
	byAgents := slices.Concat(reviewed, unreviewed)
	m.agentsKnown, m.peopleKnown = len(byAgents) > 0, len(byPeople) > 0
	// One card of a person's says more about people than any number of an agent's.
	m.byPeople = kindOf(enoughOr(1, byPeople, byAgents), inProgress)
	m.reviewed = kindOf(enoughOr(minExamples, reviewed, withReview(byAgents)), nil)
	m.unreviewed = kindOf(enoughOr(minExamples, unreviewed, untilReview(byAgents)), nil)
	m.people, m.reviews = m.past.people(), m.past.reviews()
	if m.reviews.busiest == "" {
		m.reviews.desk = m.people.desk
	}
	if known := len(m.prices.known); known > 0 && m.prices.borrowed > 0 {
		m.note("%s had no cost, and counted as much as the %d that had.", say.Count(m.prices.borrowed, "run"), known)
	}
}

func (m *model) open() (cards []int) {
	for i, c := range m.Cards {
		if c.Stage() != Done {
			cards = append(cards, i)
		}
	}
	return cards
}

// enoughOr returns own if that has enough first rounds.
func enoughOr(enough int, own, others []round) []round {
	for _, r := range own {
		if !r.rework {
			enough--
		}
	}
	if enough <= 0 {
		return own
	}
	return others
}

// withReview returns rounds that each end in a review.
func withReview(rounds []round) (reviewed []round) {
	for _, r := range rounds {
		if r.review() < 0 {
			r.legs = append(slices.Clip(r.legs), leg{kind: inReview})
		}
		reviewed = append(reviewed, r)
	}
	return reviewed
}

// untilReview returns rounds as they would have gone with no review.
func untilReview(rounds []round) (cut []round) {
	for _, r := range rounds {
		if review := r.review(); review >= 0 {
			r.legs, r.sentBack = r.legs[:review], false
		}
		cut = append(cut, r)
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
