package outlook

import "math"

// The events of a trial that are no job's.
const (
	startDue = -1 - iota
	reviewDue
	newDay
)

// nobody stands for no job, and no lane.
const nobody = -1

// result is how one trial ended.
type result struct {
	finish, usd float64
	blame       blame
}

// trial is one way that the rest of the plan may go. It is used again for the next.
type trial struct {
	*model
	result
	now    float64
	events heap
	states []state
	left   int // of the wanted jobs

	// queues hold the jobs that wait for each crew, and toReview those that wait for a verdict.
	queues            []heap
	toReview          heap
	starter, reviewer clerk
	free              []int // by lane
	stirred           []int
	isStirred         []bool // by crew
	running, busy     int    // the jobs that agents and that people are working on

	today leg
	// cappedUntil is when the caps lift, and capped how long they will have held by then, in all.
	cappedUntil, capped float64
	paces               map[*kind]pace
}

// pace is a kind's estimates, as one trial takes them.
type pace struct{ work, cost, sentBack float64 }

// state is a job during a trial.
type state struct {
	// leg is the one that it is in or waits to start, and rest those after it.
	leg  leg
	rest []leg
	// pace scales the legs of its round to it.
	pace pace
	dice dice
	// lane is where it works, if it does.
	lane int
	// toStart and toFinish count the jobs that it waits for.
	toStart, toFinish int
	phase             phase
	// offered means that its stack has been told to go ahead.
	offered bool
	// delay is the working time for which people will pass it over.
	delay float64
	// blame says where the time up to since went. capped is the trial's as it was then.
	blame         blame
	since, capped float64
}

// phase is how far a job has got.
type phase uint8

const (
	unstarted phase = iota
	started
	ended // it waits only for what it stands on
)

func (m *model) newTrial() *trial {
	return &trial{
		model: m, states: make([]state, len(m.jobs)), queues: make([]heap, len(m.crews)), free: make([]int, len(m.lanes)),
		isStirred: make([]bool, len(m.crews)), paces: map[*kind]pace{},
	}
}

// play runs a trial. The review or question of the job settled, if there is one, is dealt with at once.
func (t *trial) play(seed uint64, settled int) result {
	t.reset(seed)
	for j := range t.jobs {
		t.states[j] = t.draw(&t.jobs[j], diceFor(seed, t.Cards[t.jobs[j].card].Number))
	}
	for j := range t.jobs {
		switch job := &t.jobs[j]; {
		case j == settled:
			t.events.push(entry{0, j})
		case job.underWay:
			t.goOn(j)
		case job.needs+job.below == 0:
			t.becomeReady(j)
		}
	}
	t.dispatch(atOutset, atOutset)
	for t.left > 0 && t.now <= horizon {
		t.step()
	}
	t.finish = t.now
	return t.result
}

func (t *trial) reset(seed uint64) {
	t.result, t.now, t.left, t.today = result{}, 0, t.wanted, t.spent
	t.running, t.busy, t.cappedUntil, t.capped = 0, 0, 0, 0
	t.events, t.toReview = t.events[:0], t.toReview[:0]
	for i := range t.queues {
		t.queues[i] = t.queues[i][:0]
	}
	copy(t.free, t.lanes)
	t.stirred = t.stirred[:0]
	clear(t.isStirred)
	t.starter, t.reviewer = t.people.open(diceFor(seed, startDue-1)), t.reviews.open(diceFor(seed, reviewDue-1))
	dice := diceFor(seed, newDay-1)
	for _, k := range []*kind{t.byPeople, t.reviewed, t.unreviewed} {
		t.paces[k] = pace{k.work.draw(&dice), k.cost.draw(&dice), min(k.sentBack.draw(&dice), maxSentBack)}
	}
	if t.USDPerDay > 0 || t.TokensPerDay > 0 {
		t.events.push(entry{t.midnight(0) + day, newDay})
		t.checkCaps()
	}
}

// draw gives a job a round, and its place in it.
func (t *trial) draw(job *job, d dice) state {
	s := state{dice: d, lane: nobody, toStart: job.needs + job.below, toFinish: job.below}
	// A job that is under way may outlast all its examples.
	known := len(job.places) > 0 && (job.elapsed == 0 || s.dice.below(len(job.places)+1) > 0)
	if known {
		t.enter(job, &s, job.places)
	} else {
		t.enter(job, &s, job.kind.firsts)
	}
	switch {
	case job.underWay && known:
		s.phase = started
		s.leg, s.rest = remainderOf(s.rest[0], job.elapsed, s.pace), s.rest[1:]
	case job.underWay:
		s.phase = started
		s.leg, s.rest = leg{kind: job.doing, seconds: s.dice.outlast(job.elapsed)}, afterFirst(job.doing, s.rest)
	case !job.byAgent && !job.sentBack:
		s.delay = s.dice.remainder(t.people.delays, job.passedOver)
	}
	return s
}

// enter puts a job at one of some places.
func (t *trial) enter(job *job, s *state, places []place) {
	at := places[s.dice.below(len(places))]
	r := &job.kind.rounds[at.round]
	s.rest, s.pace = r.legs[at.leg:], t.paces[job.kind]
	blur := job.kind.blur
	s.pace.work *= job.size / r.effort * s.dice.factor(blur) * math.Exp(-blur*blur/2) // which leaves the mean as it is
	s.pace.cost *= job.size / r.effort
}

func remainderOf(l leg, elapsed float64, p pace) leg {
	left := 1.0
	if l.seconds > 0 {
		left = 1 - elapsed/l.seconds
	}
	return leg{kind: l.kind, seconds: l.seconds * left, usd: l.usd * left * p.cost, tokens: l.tokens * left * p.cost}
}

// afterFirst returns what follows a leg that no example fits: the rest of a round after work, all of it after an answer,
// and nothing after a review or a landing.
func afterFirst(doing legKind, legs []leg) []leg {
	switch {
	case doing == asking:
		return legs
	case doing == working && len(legs) > 0:
		return legs[1:]
	}
	return nil
}

func (t *trial) step() {
	e := t.events.pop()
	t.now = e.key
	starter, reviewer := afterChange, afterChange
	switch e.id {
	case startDue:
		t.starter.due, starter = false, afterTaking
		t.startOne(false)
	case reviewDue:
		t.reviewer.due, reviewer = false, afterTaking
		t.endLeg(t.toReview.pop().id)
	case newDay:
		t.today = leg{}
		t.events.push(entry{t.now + day, newDay})
	default:
		t.wake(e.id)
	}
	t.dispatch(starter, reviewer)
}

func (t *trial) wake(j int) {
	switch t.states[j].phase {
	case unstarted:
		t.enqueue(j)
	case started:
		t.endLeg(j)
	case ended:
		t.finishJob(j)
	}
}

// dispatch has agents take what they can, and the desks set a time for their next card.
func (t *trial) dispatch(starter, reviewer occasion) {
	for t.now >= t.cappedUntil && (t.RunsAtOnce == 0 || t.running < t.RunsAtOnce) {
		if !t.startOne(true) {
			break
		}
	}
	if !t.starter.due && t.busy < t.people.room && t.nextCrew(false) != nobody {
		t.starter.due = true
		t.events.push(entry{t.clock.After(t.now, t.starter.gap(starter)), startDue})
	}
	if !t.reviewer.due && len(t.toReview) > 0 {
		t.reviewer.due = true
		t.events.push(entry{t.clock.After(t.now, t.reviewer.gap(reviewer)), reviewDue})
	}
}

// stir has dispatch look at a crew again, which has got a job or a free lane.
func (t *trial) stir(crew int) {
	if !t.isStirred[crew] && len(t.queues[crew]) > 0 {
		t.isStirred[crew], t.stirred = true, append(t.stirred, crew)
	}
}

// nextCrew returns the crew with the first job that could start now. Those that have none are no longer stirred.
func (t *trial) nextCrew(agents bool) int {
	best, kept := nobody, t.stirred[:0]
	for _, c := range t.stirred {
		if t.isStirred[c] = len(t.queues[c]) > 0 && t.freeLane(c) != nobody; !t.isStirred[c] {
			continue
		}
		kept = append(kept, c)
		if t.crews[c].agents == agents && (best == nobody || t.queues[c][0].before(t.queues[best][0])) {
			best = c
		}
	}
	t.stirred = kept
	return best
}

func (t *trial) freeLane(crew int) int {
	for _, lane := range t.crews[crew].lanes {
		if t.free[lane] > 0 {
			return lane
		}
	}
	return nobody
}

func (t *trial) checkCaps() {
	over := t.USDPerDay > 0 && t.today.usd >= t.USDPerDay || t.TokensPerDay > 0 && t.today.tokens >= t.TokensPerDay
	if over && t.now >= t.cappedUntil {
		t.cappedUntil = t.midnight(t.now) + day
		t.capped += t.cappedUntil - t.now
	}
}
