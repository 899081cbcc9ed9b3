package formats

import (
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

var (
	laneKind = regexp.MustCompile(`\s*<!-- (\w+) -->$`)
	notALane = regexp.MustCompile(`(?i)^\W*(?:phase|step|user story|milestone|sprint|week)\b|\b(?:tests?|features?|questions?|steps)\b`)
)

// heading is a heading, which may turn out to be a lane.
type heading struct {
	level  int
	text   string
	kind   wire.Kind
	above  *heading
	filled bool
	lane   string
}

func (l *list) openHeading(level int, text string) error {
	if len(l.headings) == MaxCards {
		return tooMany(MaxCards, "headings")
	}
	h := &heading{level: level}
	if match := laneKind.FindStringSubmatch(text); match != nil && slices.Contains(wire.Kinds, wire.Kind(match[1])) {
		h.kind, text = wire.Kind(match[1]), text[:len(text)-len(match[0])]
	}
	if short, ticked := strings.CutSuffix(text, " [x]"); ticked { // how TODO.md marks a done lane
		h.kind, text = wire.KindDone, short
	}
	h.text = oneLine(outline.Plain(text))
	if len(l.headings) > 0 {
		for h.above = l.headings[len(l.headings)-1]; h.above != nil && h.above.level >= level; {
			h.above = h.above.above
		}
	}
	l.headings = append(l.headings, h)
	return nil
}

func (h *heading) namesLane() bool {
	return h.kind != "" || len(strings.Fields(h.text)) <= 4 && !notALane.MatchString(h.text) && kindOf(h.text) != ""
}

// laneLevel returns the level whose headings are all lanes, or 0: the one where at least half name a lane.
func (l *list) laneLevel(headings []*heading) int {
	if l.own || l.obsidian {
		return 2
	}
	var named, others [7]int
	for _, h := range headings {
		if h.namesLane() {
			named[h.level]++
		} else if h.filled {
			others[h.level]++
		}
	}
	if level := slices.Index(named[:], slices.Max(named[:])); named[level] >= max(others[level], 2) {
		return level
	}
	return 0
}

var wipLimit = regexp.MustCompile(`^(.+) \((\d{1,6})\)$`)

// placeUnderHeadings names the board, and gives each card the lane of the nearest heading that is one.
func (l *list) placeUnderHeadings() {
	for _, h := range l.under {
		for ; h != nil && !h.filled; h = h.above {
			h.filled = true
		}
	}
	headings := l.headings
	if len(headings) > 0 && headings[0].level == 1 && !(headings[0].namesLane() && slices.ContainsFunc(headings[1:], func(h *heading) bool { return h.level == 1 })) {
		l.Name, headings = headings[0].text, headings[1:]
	}
	level := l.laneLevel(headings)
	for i, h := range headings {
		switch match := wipLimit.FindStringSubmatch(h.text); {
		case l.obsidian && h.text == "Archive" && i == len(headings)-1:
		case l.own && h.kind != "":
			h.lane = l.exactLane(h.text, h.kind)
		case l.obsidian && match != nil:
			h.lane = l.lane(match[1], h.kind)
			l.Lanes[l.lanes[board.Fold(h.lane)]].WIPLimit, _ = input.ParseRef(match[2])
		case h.level == level && (h.filled || l.obsidian || h.namesLane()), level == 0 && h.filled && h.namesLane():
			h.lane = l.lane(h.text, h.kind)
		}
	}
	if len(l.Lanes) == 0 && len(l.Cards) > 0 {
		l.usualLanes()
	}
	for i, c := range l.Cards {
		if c.Status != "" {
			c.Status = l.laneFor(kindOf(c.Status), c.Status)
		}
		for h := l.under[i]; h != nil && c.Status == ""; h = h.above {
			if c.Status = h.lane; l.obsidian && h.text == "Archive" && h.lane == "" && len(l.Lanes) > 0 {
				c.Status, c.Archived = l.Lanes[0].Name, true
			}
		}
	}
}
