package outlook

// This file takes one job of a trial from ready to done.

func (t *trial) becomeReady(j int) {
	s := &t.states[j]
	switch {
	case t.jobs[j].byAgent || t.jobs[j].sentBack:
		s.phase = started
		t.nextLeg(j)
	case s.delay > 0:
		t.events.push(entry{max(t.now, t.clock.After(0, s.delay)), j})
	default:
		t.enqueue(j)
	}
}

func (t *trial) enqueue(j int) {
	t.states[j].capped = t.cappedSoFar()
	t.queues[t.jobs[j].crew].push(entry{id: j})
	t.stir(t.jobs[j].crew)
}

func (t *trial) cappedSoFar() float64 { return t.capped - max(0, t.cappedUntil-t.now) }

// startOne has the agents or the people take the first job that they can, and reports whether there was one.
func (t *trial) startOne(agents bool) bool {
	crew := t.nextCrew(agents)
	if crew == nobody {
		return false
	}
	j := t.queues[crew].pop().id
	s := &t.states[j]
	if agents {
		capped := t.cappedSoFar() - s.capped
		s.blame[byCaps], s.since = s.blame[byCaps]+capped, s.since+capped
		t.blameOn(j, bySlots)
		t.work(j)
		return true
	}
	t.blameOn(j, byPeople)
	s.phase = started
	if t.takeLeg(j) && s.leg.kind == working {
		t.work(j)
	} else {
		t.wait(j)
	}
	return true
}

// goOn continues the leg that a job is in at the outset.
func (t *trial) goOn(j int) {
	if t.states[j].leg.kind == working {
		t.work(j)
	} else {
		t.wait(j)
	}
}

// takeLeg makes the next leg the job's own, and reports whether there was one. A job with none left gets an empty one.
func (t *trial) takeLeg(j int) bool {
	s := &t.states[j]
	if len(s.rest) == 0 {
		s.leg = leg{kind: idling}
		return false
	}
	s.leg, s.rest = s.rest[0], s.rest[1:]
	if s.leg.kind == working {
		s.leg.seconds, s.leg.usd, s.leg.tokens = s.leg.seconds*s.pace.work, s.leg.usd*s.pace.cost, s.leg.tokens*s.pace.cost
	}
	return true
}

func (t *trial) nextLeg(j int) {
	switch more := t.takeLeg(j); {
	case !more:
		t.offer(j)
		t.states[j].phase = ended
		t.finishSoon(j)
	case t.states[j].leg.kind == working && t.jobs[j].byAgent:
		t.enqueue(j)
	default: // people take their own card up again with no turn at the desk
		t.wait(j)
	}
}

// work starts a leg of work in a lane. What is under way at the outset gets one even if none is free.
func (t *trial) work(j int) {
	job, s := &t.jobs[j], &t.states[j]
	if s.lane = t.freeLane(job.crew); s.lane == nobody {
		s.lane = t.crews[job.crew].lanes[0]
	}
	t.occupy(j, +1)
	if job.byAgent {
		t.spend(job, s.leg)
	}
	t.wait(j)
}

func (t *trial) occupy(j, change int) {
	t.free[t.states[j].lane] -= change
	if t.jobs[j].byAgent {
		t.running += change
	} else {
		t.busy += change
	}
}

func (t *trial) spend(job *job, l leg) {
	if job.wanted {
		t.usd += l.usd
	}
	t.today.usd += l.usd
	t.today.tokens += l.tokens
	t.checkCaps()
}

// wait lets the job's leg take its time.
func (t *trial) wait(j int) {
	switch l := t.states[j].leg; {
	case l.kind == inReview:
		t.toReview.push(entry{t.now, j})
		t.offer(j)
	case l.kind == asking || !t.jobs[j].byAgent:
		t.events.push(entry{t.clock.After(t.now, l.seconds), j})
	default:
		t.events.push(entry{t.now + l.seconds, j})
	}
}

func (t *trial) endLeg(j int) {
	s := &t.states[j]
	if s.lane != nobody {
		t.occupy(j, -1)
		for _, crew := range t.crewsOf[s.lane] {
			t.stir(crew)
		}
		s.lane = nobody
	}
	t.blameOn(j, causeOfLeg[s.leg.kind])
	if job := &t.jobs[j]; s.leg.kind == inReview && s.dice.share() < s.pace.sentBack {
		t.enter(job, s, job.kind.reworks)
	}
	t.nextLeg(j)
}

// offer lets what stands on a job start.
func (t *trial) offer(j int) {
	if s := &t.states[j]; !s.offered {
		s.offered = true
		t.release(j, t.jobs[j].stack)
	}
}

func (t *trial) release(j int, next []int) {
	for _, n := range next {
		s := &t.states[n]
		if s.toStart--; s.toStart == 0 && !t.jobs[n].underWay {
			s.blame, s.since = t.states[j].blame, t.now
			t.becomeReady(n)
		}
	}
}

// finishSoon makes a job's finish the next event, if nothing is left for it to wait for.
func (t *trial) finishSoon(j int) {
	if s := &t.states[j]; s.phase == ended && s.toFinish == 0 {
		t.events.push(entry{t.now, j})
	}
}

func (t *trial) finishJob(j int) {
	job, s := &t.jobs[j], &t.states[j]
	if job.wanted {
		t.left--
		t.blame = s.blame
	}
	t.release(j, job.follow)
	for _, n := range job.stack {
		above := &t.states[n]
		if above.toFinish--; above.phase == ended {
			above.blame = s.blame
		}
		t.finishSoon(n)
	}
}

func (t *trial) blameOn(j int, c cause) {
	s := &t.states[j]
	s.blame[c], s.since = s.blame[c]+t.now-s.since, t.now
}
