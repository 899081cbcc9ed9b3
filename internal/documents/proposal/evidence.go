package proposal

import "slices"

// evidence is something that two cards can have in common. It is "" for a card that lacks it.
type evidence func(cards []Candidate, i int) string

func byTitle(cards []Candidate, i int) string { return cards[i].Title }

func byName(cards []Candidate, i int) string { return cards[i].Name }

func byDetails(cards []Candidate, i int) string { return "\n" + cards[i].Details }

// byPlace is the title of the card above.
func byPlace(cards []Candidate, i int) string {
	if i == 0 {
		return "\n"
	}
	return cards[i-1].Title
}

func both(a, b evidence) evidence {
	return func(cards []Candidate, i int) string {
		if first := a(cards, i); first != "" {
			return first + "\n" + b(cards, i)
		}
		return ""
	}
}

// left returns the cards of a group that have no match yet.
func (m *matching) left(g group) group {
	return group{
		slices.DeleteFunc(slices.Clone(g.earlier), func(e int) bool { return m.taken[e] }),
		slices.DeleteFunc(slices.Clone(g.now), func(n int) bool { return m.matches[n] >= 0 }),
	}
}

// split groups the unmatched cards that have some evidence in common. Each group has cards of both sides.
func (m *matching) split(g group, by evidence) (groups []group) {
	g = m.left(g)
	index := make(map[string]int, len(g.earlier))
	for _, e := range g.earlier {
		key := by(m.earlier, e)
		if _, begun := index[key]; !begun {
			index[key], groups = len(groups), append(groups, group{})
		}
		groups[index[key]].earlier = append(groups[index[key]].earlier, e)
	}
	delete(index, "")
	for _, n := range g.now {
		if i, found := index[by(m.now, n)]; found {
			groups[i].now = append(groups[i].now, n)
		}
	}
	return slices.DeleteFunc(groups, func(g group) bool { return len(g.now) == 0 })
}

// pairSingles pairs the cards that are alone, on each side, in having some evidence.
func (m *matching) pairSingles(g group, by evidence) {
	for _, alike := range m.split(g, by) {
		if len(alike.earlier) == 1 && len(alike.now) == 1 {
			m.pair(alike.now[0], alike.earlier[0])
		}
	}
}

func (m *matching) pairInOrder(g group, by evidence) {
	for _, alike := range m.split(g, by) {
		for i := range min(len(alike.earlier), len(alike.now)) {
			m.pair(alike.now[i], alike.earlier[i])
		}
	}
}

// pairTwins pairs cards that have one title and one parent.
func (m *matching) pairTwins(g group) {
	if m.trust.Names {
		m.pairInOrder(g, both(byName, byDetails))
	}
	// With one more or fewer, the names may have moved up, and that would not show in the titles.
	if m.trust.Names && len(g.earlier) == len(g.now) {
		m.pairInOrder(g, byName)
	}
	m.pairInOrder(g, both(byDetails, byPlace))
	m.pairInOrder(g, byDetails)
	if m.trust.Names {
		m.pairInOrder(g, byName)
	}
	m.pairMostAlike(m.left(g))
	if g = m.left(g); len(g.earlier) == len(g.now) {
		m.pairInOrder(g, byTitle)
	}
}

func (m *matching) pairMostAlike(g group) {
	const mostCompared = 2500
	if len(g.earlier)*len(g.now) > mostCompared {
		return
	}
	var offers []offer
	for _, n := range g.now {
		for _, e := range g.earlier {
			score, a, b := 0.0, m.now[n].Details, m.earlier[e].Details
			for at := 0; at+4 <= min(len(a), len(b)); at += 4 {
				if a[at:at+4] == b[at:at+4] {
					score++
				}
			}
			if byPlace(m.now, n) == byPlace(m.earlier, e) {
				score += 0.5
			}
			offers = append(offers, offer{n, e, score})
		}
	}
	m.takeClearBest(offers)
}

// offer is a pair that might be made, and how likely it is.
type offer struct {
	now, earlier int
	score        float64
}

// takeClearBest makes each pair whose cards have no other offer that is as good.
func (m *matching) takeClearBest(offers []offer) {
	type best struct {
		score float64
		count int
	}
	ofNow, ofEarlier := map[int]best{}, map[int]best{}
	note := func(in map[int]best, card int, score float64) {
		if so := in[card]; score > so.score {
			in[card] = best{score, 1}
		} else if score == so.score {
			in[card] = best{score, so.count + 1}
		}
	}
	for _, o := range offers {
		note(ofNow, o.now, o.score)
		note(ofEarlier, o.earlier, o.score)
	}
	for _, o := range offers {
		if alone := (best{o.score, 1}); ofNow[o.now] == alone && ofEarlier[o.earlier] == alone {
			m.pair(o.now, o.earlier)
		}
	}
}
