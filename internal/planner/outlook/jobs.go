package outlook

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/say"
)

// job is an open card, as a trial plays it. Jobs are in the order in which they are taken.
type job struct {
	card    int
	wanted  bool
	byAgent bool
	kind    *kind
	size    float64
	crew    int

	// follow wait for this job to be done. stack may start once it is in review, and finish once it is done.
	follow, stack []int
	// needs and below count the jobs that have this one in their follow and in their stack.
	needs, below int

	// A job that is under way goes on from one of places, in a leg of the kind doing that has lasted for elapsed.
	underWay bool
	doing    legKind
	places   []place
	elapsed  float64
	// sentBack means that it waits for its rework.
	sentBack bool
	// passedOver is how long a card that waits for people has been.
	passedOver float64
}

// crew is those who can take some jobs.
type crew struct {
	lanes  []int
	agents bool
}

func (m *model) makeJobs(cards []int) {
	m.jobs = make([]job, len(cards))
	crews, lanes := map[string]int{}, map[string]int{}
	for j, i := range cards {
		c := m.Cards[i]
		job := job{card: i, wanted: c.Wanted, byAgent: c.byAgent() && m.agentsKnown}
		job.kind = m.kindFor(c)
		job.size = math.Pow(effortOf(c), job.kind.power)
		job.crew = m.crewFor(c, job.byAgent, crews, lanes)
		m.resume(&job)
		if job.byAgent && c.NeedsReview || m.awaitsVerdict(c) {
			m.noteIfNoReviews()
		}
		m.jobs[j] = job
	}
	m.linkJobs(cards)
}

func (m *model) kindFor(c Card) *kind {
	switch {
	case c.byAgent() && m.agentsKnown:
		return m.agentsKind(c)
	case c.byAgent():
		m.note("No agent has finished a card yet, so agents' cards go as people's did.")
	case !m.peopleKnown:
		m.note("No person has finished a card yet, so people's cards go as agents' did, on working days. That is likely too quick.")
	case len(m.byPeople.firsts) < minExamples:
		m.note("People's cards rest on only %s.", say.Count(len(m.byPeople.firsts), "example"))
	}
	return m.byPeople
}

func (m *model) agentsKind(c Card) *kind {
	k := m.unreviewed
	if c.NeedsReview {
		k = m.reviewed
	}
	if len(k.firsts) < minExamples {
		m.note("Agents' cards rest on only %s.", say.Count(len(k.firsts), "example"))
	}
	return k
}

func (m *model) noteIfNoReviews() {
	switch {
	case len(m.reviews.sorted) == 0:
		m.note("No review has been given yet, so waits for review are not counted.")
	case m.reviews.busiest == "":
		m.note("No review has been given yet, so reviews go at the pace at which people take up cards.")
	}
}

func (m *model) crewFor(c Card, byAgent bool, crews, lanes map[string]int) int {
	names, room := c.Agents, m.Slots
	if !byAgent {
		names, room = []string{c.Assignee}, m.people.rooms
	}
	key := strconv.FormatBool(byAgent) + strings.Join(names, "\n")
	if known, ok := crews[key]; ok {
		return known
	}
	made := crew{agents: byAgent}
	for _, name := range names {
		if _, ok := lanes[name]; !ok {
			lanes[name] = len(m.lanes)
			m.lanes, m.crewsOf = append(m.lanes, max(1, room[name])), append(m.crewsOf, nil)
		}
		if name == "" {
			m.lanes[lanes[name]] = m.people.room
		}
		made.lanes, m.crewsOf[lanes[name]] = append(made.lanes, lanes[name]), append(m.crewsOf[lanes[name]], len(m.crews))
	}
	crews[key], m.crews = len(m.crews), append(m.crews, made)
	return crews[key]
}

// resume finds where in a round a card may be by now.
func (m *model) resume(j *job) {
	c, spans := m.Cards[j.card], m.spans(j.card)
	since := m.moment(c.lastStep().At)
	if len(spans) > 0 {
		since = spans[len(spans)-1].from
	}
	switch stage := c.Stage(); {
	case stage == Active && len(j.kind.places[working]) > 0 && m.readyAt(j.card) < 0:
		j.underWay, j.doing = true, working
	case stage == Active && j.byAgent:
		j.underWay, j.doing = true, working
	case m.awaitsVerdict(c):
		j.underWay, j.doing, since = true, inReview, 0
	case stage == Review:
		j.underWay, j.doing, since = true, idling, 0
	case stage == Blocked:
		j.underWay, j.doing = true, asking
	case len(c.Verdicts) > 0:
		j.places, j.sentBack = j.kind.reworks, true
	case !j.byAgent:
		j.passedOver = m.people.passedOver(m.waitOf(j.card))
	}
	if !j.underWay {
		return
	}
	if j.elapsed = -since; !j.byAgent || j.doing == asking {
		j.elapsed = m.working(since, 0)
	}
	j.places = j.kind.longerThan(j.doing, j.elapsed)
}

func (m *model) linkJobs(cards []int) {
	jobOf := make(map[int]int, len(cards))
	for j, i := range cards {
		jobOf[i] = j
	}
	// Each job's depth in its stack, and the deepest that it stands on.
	depth, footing := make([]int, len(cards)), make([]int, len(cards))
	for _, i := range m.order {
		j, open := jobOf[i]
		if !open {
			continue
		}
		for _, need := range m.needs[i] {
			n, open := jobOf[need]
			switch {
			case !open:
			case m.jobs[j].underWay || m.standsOn(i, need):
				m.jobs[n].stack = append(m.jobs[n].stack, j)
				m.jobs[j].below++
				if depth[n] >= depth[j] {
					depth[j], footing[j] = depth[n]+1, n
				}
			default:
				m.mustFollow(j, n)
			}
		}
		if !m.jobs[j].underWay && m.StackDepth > 0 && depth[j] >= m.StackDepth {
			bottom := j
			for range m.StackDepth {
				bottom = footing[bottom]
			}
			m.mustFollow(j, bottom)
		}
	}
}

func (m *model) mustFollow(j, first int) {
	m.jobs[first].follow = append(m.jobs[first].follow, j)
	m.jobs[j].needs++
}

func (m *model) standsOn(card, need int) bool {
	c, below := m.Cards[card], m.Cards[need]
	return m.StackDepth > 0 && c.Repo != "" && c.Repo == below.Repo && slices.Contains(c.Deps, below.TaskID)
}
