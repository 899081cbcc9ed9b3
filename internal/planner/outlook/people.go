package outlook

import (
	"cmp"
	"slices"
)

const (
	// A card cuts in if it is started within this many starts of being made, while an older one waits.
	cutInWithin = 2
	// Cards that are made within batchSeconds of each other were planned together, and neither is the newer.
	batchSeconds = 15 * 60
)

// people is how a plan's people take up cards. Work that is not on the board yet will compete with what is, and shows
// here in two ways: a card that cuts in lengthens a gap, and one that is preferred later delays those that it passes.
type people struct {
	desk
	// room is the most cards that they had in progress at once, and rooms the same for each of them.
	room  int
	rooms map[string]int
	// starts are those that did not cut in, in order.
	starts []start
	// delays say for how long each of those was passed over, sorted.
	delays []float64
}

// start is a person taking up a card. Its times are readings of the working clock.
type start struct {
	turn
	card int
	// fresh is when it was made, and made the same as a moment.
	fresh, made float64
	// gap is the time since the start before it.
	gap float64
}

func (p *past) people() people {
	all, waiting := p.starts()
	ps := people{starts: withoutCutIns(all, waiting)}
	work := p.workOf(ps.starts)
	ps.room, ps.rooms = p.roomsIn(work)
	now := p.clock.Reading(0)
	turns, oldest := make([]turn, len(ps.starts)), now
	hadRoom := roomSince(work, ps.room)
	for n, s := range ps.starts {
		turns[n] = turn{ready: max(s.ready, hadRoom(s.taken)), taken: s.taken}
		if n > 0 {
			ps.starts[n].gap = s.taken - ps.starts[n-1].taken
		}
	}
	for _, s := range ps.starts {
		ps.delays = append(ps.delays, ps.passedOver(s))
	}
	slices.Sort(ps.delays)
	for _, w := range waiting {
		oldest = min(oldest, w.ready)
	}
	ps.desk = deskOf(turns, max(oldest, hadRoom(now)), now)
	return ps
}

// starts returns the latest starts in order, and the cards that wait for theirs.
func (p *past) starts() (started, waiting []start) {
	for i, c := range p.Cards {
		if c.byAgent() {
			continue
		}
		s, spans := p.waitOf(i), p.spans(i)
		at, done := c.Finished()
		switch {
		case len(spans) > 0:
			s.taken = p.clock.Reading(spans[0].from)
		case done:
			s.taken = p.clock.Reading(p.moment(at))
		case c.Stage() == Ready:
			waiting = append(waiting, s)
			continue
		default:
			continue
		}
		s.ready = min(s.ready, s.taken)
		started = append(started, s)
	}
	slices.SortStableFunc(started, func(a, b start) int { return cmp.Compare(a.taken, b.taken) })
	return latest(started, MaxSamples), waiting
}

// waitOf returns a card's wait up to now.
func (p *past) waitOf(i int) start {
	made := p.moment(p.Cards[i].Made)
	return start{card: i, made: made, fresh: p.clock.Reading(made), turn: turn{p.clock.Reading(p.readyAt(i)), p.clock.Reading(0)}}
}

func withoutCutIns(all, waiting []start) (kept []start) {
	oldest := 0.0 // when the oldest was made of those that are started later, or not yet
	for _, w := range waiting {
		oldest = min(oldest, w.made)
	}
	for n, s := range slices.Backward(all) {
		atOnce := n > cutInWithin && all[n-cutInWithin-1].taken < s.fresh
		if !atOnce || oldest >= s.made-batchSeconds {
			kept = append(kept, s)
		}
		oldest = min(oldest, s.made)
	}
	if slices.Reverse(kept); len(kept) < minExamples {
		return all
	}
	return kept
}

// passedOver returns how much of a card's wait went to newer cards.
func (ps people) passedOver(card start) (delay float64) {
	first, _ := slices.BinarySearchFunc(ps.starts, card.ready, func(s start, at float64) int { return cmp.Compare(s.taken, at) })
	for _, s := range ps.starts[first:] {
		if s.taken >= card.taken {
			break
		}
		if s.made > card.made+batchSeconds {
			delay += min(s.gap, s.taken-card.ready)
		}
	}
	return delay
}

// shift is a card going into progress, or out of it.
type shift struct {
	at     float64
	change int
	card   int
}

// workOf returns the shifts of some cards, in order. Of two at one moment, the one that ends comes first.
func (p *past) workOf(starts []start) (shifts []shift) {
	for _, start := range starts {
		spans := p.spans(start.card)
		if len(spans) == 0 || spans[0].stage != Active {
			continue
		}
		from, to := p.clock.Reading(spans[0].from), p.clock.Reading(spans[0].to)
		if to > from {
			shifts = append(shifts, shift{from, +1, start.card})
		}
		if ended := len(spans) > 1 || p.Cards[start.card].Stage() == Done; to > from && ended {
			shifts = append(shifts, shift{to, -1, start.card})
		}
	}
	slices.SortStableFunc(shifts, func(a, b shift) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.change, b.change)) })
	return shifts
}

func (p *past) roomsIn(work []shift) (room int, rooms map[string]int) {
	room, rooms = 1, map[string]int{}
	busy, each := 0, map[string]int{}
	for _, s := range work {
		name := p.Cards[s.card].Assignee
		busy += s.change
		each[name] += s.change
		room, rooms[name] = max(room, busy), max(rooms[name], each[name])
	}
	return room, rooms
}

// roomSince returns a function that says since when the team had had room for a card, just before a moment.
func roomSince(work []shift, room int) func(at float64) float64 {
	freed, busy := []float64{-memory}, 0
	for _, s := range work {
		if busy += s.change; s.change < 0 && busy == room-1 {
			freed = append(freed, s.at)
		}
	}
	return func(at float64) float64 {
		i, found := slices.BinarySearch(freed, at)
		if found {
			return at
		}
		return freed[i-1]
	}
}
