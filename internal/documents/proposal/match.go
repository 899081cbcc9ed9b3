package proposal

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Candidate is what tells a card from the others of its source.
type Candidate struct {
	// Name is the source's id for it, if any.
	Name, Title string
	// Parent is the index of another candidate, or -1.
	Parent int
	// Details holds the Digests of its Details, and perhaps of more.
	Details string
}

// Details are the fields that tell apart two cards with one title.
var Details = []*Field{Description, Assignee, Labels, Due, Priority, Effort}

// Resembles reports whether a card could be an earlier one under another title.
func (c Candidate) Resembles(earlier Candidate) bool {
	description := c.Details[:min(len(c.Details), 4)]
	return strings.Trim(description, "\x00") != "" && strings.HasPrefix(earlier.Details, description) || Reworded(c.Title, earlier.Title)
}

// Trust says which kinds of weaker evidence count.
type Trust struct {
	// Names lets a card keep its name and take any new title, unless the source is seen to have renumbered its cards.
	Names bool
	// Rewordings lets a card with no name take a similar title.
	Rewordings bool
}

// matching is Match at work.
type matching struct {
	earlier, now []Candidate // with folded titles
	trust        Trust
	matches      []int
	taken        []bool
	// unmatched counts the cards of each title, among the earlier ones and among those now.
	unmatched [2]map[string]int
}

// group is some cards of each side, by index.
type group struct{ earlier, now []int }

// Match returns, for each card of a proposal, the index of the earlier card that it is, or -1. The surest evidence is
// used first, and where it fits two cards alike, neither is taken. A title outranks a name, since tools renumber
// their tasks.
func Match(earlier, now []Candidate, trust Trust) []int {
	m := &matching{
		earlier: slices.Clone(earlier), now: slices.Clone(now), trust: trust,
		matches: slices.Repeat([]int{-1}, len(now)), taken: make([]bool, len(earlier)),
	}
	for side, cards := range [][]Candidate{m.earlier, m.now} {
		m.unmatched[side] = make(map[string]int, len(cards))
		for i := range cards {
			cards[i].Title = Fold(cards[i].Title)
			m.unmatched[side][cards[i].Title]++
		}
	}
	all := group{indexes(len(earlier)), indexes(len(now))}
	m.pairSingles(all, byTitle)
	m.trust.Names = trust.Names && !m.renumbered()

	// Parents go first, so that each of their subtasks can stay with its own.
	heirs, children := m.heirs(), map[int][]int{}
	for e, card := range earlier {
		children[card.Parent] = append(children[card.Parent], e)
	}
	for _, level := range levelsOf(depthsOf(len(now), func(n int) int { return now[n].Parent })) {
		for _, family := range m.families(level, children, heirs) {
			for _, twins := range m.split(family, byTitle) {
				m.pairTwins(twins)
			}
			m.pairRetitled(family)
		}
	}
	m.pairSingles(all, func(cards []Candidate, i int) string { return cards[i].Title + "\n" + cards[i].Details })
	m.pairSingles(all, byTitle)
	m.pairRetitled(all)
	return m.matches
}

// Fold is a title as it is matched.
func Fold(title string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFC.String(title))), " ")
}

func indexes(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}

func (m *matching) pair(n, e int) {
	m.matches[n], m.taken[e] = e, true
	m.unmatched[0][m.earlier[e].Title]--
	m.unmatched[1][m.now[n].Title]--
}

// renumbered reports whether a name has passed from one card to another.
func (m *matching) renumbered() bool {
	var names [2]map[string]bool
	for side, cards := range [][]Candidate{m.earlier, m.now} {
		names[side] = map[string]bool{}
		for _, card := range cards {
			names[side][card.Name] = card.Name != ""
		}
	}
	for n, e := range m.matches {
		if e >= 0 && m.now[n].Name != m.earlier[e].Name && (names[0][m.now[n].Name] || names[1][m.earlier[e].Name]) {
			return true
		}
	}
	return false
}

// heirs returns, for a parent, the earlier one whose subtasks it has.
func (m *matching) heirs() map[int]int {
	heirs := map[int]int{}
	for n, e := range m.matches {
		if e >= 0 && m.now[n].Parent >= 0 && m.earlier[e].Parent >= 0 {
			heirs[m.now[n].Parent] = m.earlier[e].Parent
		}
	}
	return heirs
}

// families groups the unmatched cards of one level with the earlier cards that had the same parent.
func (m *matching) families(level []int, children map[int][]int, heirs map[int]int) (families []group) {
	index := map[int]int{}
	for _, n := range level {
		parent, known := m.earlierParent(n, heirs)
		if m.matches[n] >= 0 || !known {
			continue
		}
		if _, begun := index[parent]; !begun {
			index[parent], families = len(families), append(families, group{earlier: children[parent]})
		}
		families[index[parent]].now = append(families[index[parent]].now, n)
	}
	return families
}

func (m *matching) earlierParent(n int, heirs map[int]int) (e int, known bool) {
	parent := m.now[n].Parent
	if parent < 0 {
		return -1, true
	}
	if e := m.matches[parent]; e >= 0 {
		return e, true
	}
	e, known = heirs[parent]
	return e, known && !m.taken[e]
}

// pairRetitled pairs cards whose titles are not on the other side.
func (m *matching) pairRetitled(g group) {
	g = m.left(g)
	g.earlier = slices.DeleteFunc(g.earlier, func(e int) bool { return m.unmatched[1][m.earlier[e].Title] > 0 })
	g.now = slices.DeleteFunc(g.now, func(n int) bool { return m.unmatched[0][m.now[n].Title] > 0 })
	for _, named := range m.split(g, byName) {
		if n, e := named.now[0], named.earlier[0]; m.trust.Names || m.now[n].Resembles(m.earlier[e]) {
			m.pair(n, e)
		}
	}
	if m.trust.Rewordings {
		m.byRewording(m.left(g))
	}
}
