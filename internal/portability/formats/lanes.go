package formats

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// lane returns the name of a lane, which it adds if need be. The kind is a hint, and may be empty.
func (b *Board) lane(name string, kind wire.Kind) string {
	if name = oneLine(norm.NFC.String(plainSpaces(name))); name == "" {
		return ""
	}
	folded := board.Fold(name)
	if i, known := b.lanes[folded]; known {
		return b.Lanes[i].Name
	}
	const spare = 2 // for a ready and a done lane
	if len(b.Lanes) >= board.MaxColumns-spare {
		b.Warnings.Add("a plan has room for no more columns, so a card in %s went to the first", say.Quote(name))
		return b.Lanes[0].Name
	}
	return b.addLane(name, kindFor(kindOf(name), kind))
}

// exactLane is lane for a kind that planboard wrote, which no name overrules.
func (b *Board) exactLane(name string, kind wire.Kind) string {
	known := len(b.Lanes)
	if name = b.lane(name, kind); len(b.Lanes) > known {
		b.Lanes[known].Kind = kind
	}
	return name
}

func (b *Board) addLane(name string, kind wire.Kind) string {
	b.lanes[board.Fold(name)] = len(b.Lanes)
	b.Lanes = append(b.Lanes, wire.Column{Name: name, Kind: kind})
	return name
}

// laneFor returns the first lane of a kind, which it adds under a usual name if need be.
func (b *Board) laneFor(kind wire.Kind, usual string) string {
	if column, ok := board.Columns(b.Lanes).FirstOf(kind); ok {
		return column.Name
	}
	for {
		if _, taken := b.lanes[board.Fold(usual)]; !taken {
			return b.addLane(usual, kind)
		}
		usual += "*"
	}
}

func (b *Board) usualLanes() {
	for _, name := range []string{"backlog", "todo", "in_progress", "done"} {
		b.lane(name, "")
	}
}

// settleLanes gives every card a lane, and every lane a kind. No lane is taken for done by its position, since
// that would finish its cards.
func (b *Board) settleLanes() {
	if b.Own != nil {
		return
	}
	if len(b.Lanes) == 0 {
		b.usualLanes()
	}
	named := len(b.Lanes)
	b.placeCards()
	if b.unordered {
		b.laneFor(wire.KindDone, "Done")
	}
	// With no ready lane, agents would take their work from the last backlog.
	if _, ok := board.Columns(b.Lanes).FirstOf(dropped); ok {
		b.laneFor(wire.KindReady, "To do")
	}
	if added := b.Lanes[named:]; !b.unordered && len(added) > 0 {
		if i := slices.IndexFunc(added, func(c wire.Column) bool { return c.Kind == wire.KindReady }); i >= 0 {
			ready := added[i]
			b.Lanes = slices.Insert(slices.Delete(b.Lanes, named+i, named+i+1), 0, ready)
		}
	}
	for i := range b.Lanes {
		if lane := &b.Lanes[i]; lane.Kind == "" {
			_, beforeReady := board.Columns(b.Lanes[i:]).FirstOf(wire.KindReady)
			if lane.Kind = wire.KindActive; !b.unordered && (i == 0 || beforeReady) {
				lane.Kind = wire.KindBacklog
			}
		}
	}
	if b.unordered {
		slices.SortStableFunc(b.Lanes, func(x, y wire.Column) int {
			return cmp.Compare(slices.Index(laneOrder, x.Kind), slices.Index(laneOrder, y.Kind))
		})
	}
	for i := range b.Lanes {
		if b.Lanes[i].Kind == dropped {
			b.Lanes[i].Kind = wire.KindBacklog
		}
	}
}

// placeCards puts a card that has no lane in that of its parent, and one that is ticked in a done lane. It archives one
// that was cancelled.
func (b *Board) placeCards() {
	kind := func(status string) wire.Kind { return b.Lanes[b.lanes[board.Fold(status)]].Kind }
	statuses := make([]string, len(b.Cards))
	for i, c := range b.Cards {
		up := c
		for up.Status == "" && up.Parent >= 0 {
			up = b.Cards[up.Parent]
		}
		switch status := up.Status; {
		case c.done && (status == "" || kind(status) != wire.KindDone && kind(status) != dropped):
			statuses[i] = b.laneFor(wire.KindDone, "Done")
		case status == "", up != c && !c.done && kind(status) == wire.KindDone:
			statuses[i] = b.laneFor(wire.KindReady, "To do")
		default:
			statuses[i] = status
		}
	}
	for i, c := range b.Cards {
		c.Status = statuses[i]
		c.Archived = c.Archived || kind(c.Status) == dropped && !b.Exported
	}
}

// isDone is for a card whose lane has been settled.
func (b *Board) isDone(c *Card) bool {
	return slices.ContainsFunc(b.Lanes, func(lane wire.Column) bool { return lane.Kind == wire.KindDone && lane.Name == c.Status })
}

// Summary describes the board for a preview.
func (b *Board) Summary() []wire.ImportedLane {
	const shown = 5
	lanes, index := make([]wire.ImportedLane, len(b.Lanes)), map[string]int{}
	for i, lane := range b.Lanes {
		lanes[i], index[lane.Name] = wire.ImportedLane{Name: lane.Name, Kind: lane.Kind, Titles: []string{}}, i
	}
	for _, c := range b.Cards {
		lane := &lanes[index[c.Status]]
		if c.Archived {
			lane.Archived++
		} else if lane.Count++; lane.Count <= shown {
			lane.Titles = append(lane.Titles, strings.Clone(c.Title))
		}
	}
	return lanes
}
