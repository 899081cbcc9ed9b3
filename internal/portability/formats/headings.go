package formats

import (
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/outline"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

var (
	laneKind = regexp.MustCompile(`\s*<!-- (\w+) -->$`)
	notALane = regexp.MustCompile(`(?i)^\W*(?:phase|step|user story|milestone|sprint|week|day)\b|\b(?:tests?|features?|questions?|steps)\b`)
)

// The values of the headings option.
const (
	headingsAsColumns  = "columns"
	headingsAsSections = "sections"
)

// heading is a heading, which may turn out to be a lane.
type heading struct {
	level int
	text  string
	kind  wire.Kind
	above *heading
	// filled means that it has cards under it, and unticked that one of them has an empty box.
	filled, unticked bool
	lane             string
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

// surelyALane reports whether the heading is a lane even with no others beside it.
func (h *heading) surelyALane() bool { return h.kind != "" || onlyALane(h.text) }

// laneLevel returns the level whose headings are all lanes, or 0: the one where at least half name a lane, and one surely does.
func (l *list) laneLevel(headings []*heading) int {
	if l.own || l.obsidian {
		return 2
	}
	var named, others, filled [7]int
	var sure [7]bool
	for _, h := range headings {
		if h.namesLane() {
			named[h.level]++
		} else if h.filled {
			others[h.level]++
		}
		if h.filled {
			filled[h.level]++
		}
		sure[h.level] = sure[h.level] || h.surelyALane()
	}
	if level := slices.Index(named[:], slices.Max(named[:])); sure[level] && named[level] >= max(others[level], 2) {
		return level
	}
	if l.options.Headings == headingsAsColumns {
		return slices.Index(filled[:], slices.Max(filled[:]))
	}
	return 0
}

// laneOf returns a heading's lane. A word or a mark in it does not finish the cards whose boxes are empty.
func (l *list) laneOf(h *heading) string {
	if h.unticked && !l.obsidian && !h.surelyALane() && kindOf(h.text) == wire.KindDone {
		return l.exactLane(h.text, wire.KindReady)
	}
	return l.lane(h.text, h.kind)
}

// tellOfHeadings says what was made of the headings, unless the file or the options settled that.
func (l *list) tellOfHeadings(headings []*heading) {
	if l.own || l.obsidian || l.options.Headings != "" {
		return
	}
	const shown = 8
	var lanes, sections []string
	for _, h := range headings {
		if h.lane != "" {
			lanes = append(lanes, h.text)
		} else if h.filled {
			sections = append(sections, h.text)
		}
	}
	if len(lanes) > 0 {
		l.Assumed = append(l.Assumed, "these headings were taken for columns: "+say.Some(lanes, shown)+"; if they are only topics, set headings to sections")
	} else if len(sections) > 0 {
		l.Assumed = append(l.Assumed, "these headings were taken for topics, and make no columns: "+say.Some(sections, shown)+"; to have a column for each, set headings to columns")
	}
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
		case l.options.Headings == headingsAsSections:
		case l.obsidian && h.text == "Archive" && i == len(headings)-1:
		case l.own && h.kind != "":
			h.lane = l.exactLane(h.text, h.kind)
		case l.obsidian && match != nil:
			h.lane = l.lane(match[1], h.kind)
			l.Lanes[l.lanes[board.Fold(h.lane)]].WIPLimit, _ = input.ParseRef(match[2])
		case h.level == level && (h.filled || l.obsidian || h.namesLane()), level == 0 && h.filled && h.surelyALane():
			h.lane = l.laneOf(h)
		}
	}
	l.tellOfHeadings(headings)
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
