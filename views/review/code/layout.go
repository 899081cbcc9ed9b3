// Package code prepares the lines of a change for a page: which of them show, their colours, and the words that changed.
package code

import (
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/review/patch"
	"github.com/planboard-dev/planboard/wire"
)

// fileTime bounds the colouring of one file, and apart from that, the marking of its words.
const fileTime = 500 * time.Millisecond

// Range is some lines of one side. Both ends count.
type Range struct {
	Side        wire.Side
	First, Last int
}

func (r Range) has(line wire.DiffLine) bool {
	number := line.On(r.Side)
	return number > 0 && r.First <= number && number <= r.Last
}

// Part is some lines that show, after a gap of those that do not. Either may be empty.
type Part struct {
	Gap   Gap
	Lines []Line
}

// Gap is unchanged lines that do not show, from First in the new side's numbers.
type Gap struct {
	First, Count int
	// Known means that the server has them.
	Known bool
	// Heading is the function or section that the next lines are in.
	Heading string
}

// Lay returns a file's changes, with the lines around them and those that were asked for.
func Lay(file wire.DiffFile, known patch.Lines, asked []Range) (parts []Part) {
	headings := map[int]string{}
	for _, hunk := range file.Hunks {
		headings[hunk.NewStart] = hunk.Heading
	}
	painter := newPainter(file.Path)
	next := 1
	for _, stretch := range known {
		gap := Gap{First: next, Count: max(stretch.NewStart-next, 0)}
		lines, shows := linesOf(stretch.Lines), showing(stretch.Lines, asked)
		painter.paint(lines, shows)
		for from, to := 0, 0; from < len(shows); from = to {
			for to < len(shows) && shows[to] == shows[from] {
				to++
			}
			if !shows[from] {
				gap = Gap{First: stretch.Lines[from].New, Count: to - from, Known: true}
				continue
			}
			gap.Heading = headings[stretch.Lines[from].New]
			parts = append(parts, Part{gap, lines[from:to]})
			gap = Gap{}
		}
		if gap.Count > 0 {
			parts = append(parts, Part{Gap: gap})
		}
		next = stretch.NewStart + max(stretch.NewLines, 1)
	}
	markChanges(parts)
	return parts
}

// Plain returns a few lines, with no colours.
func Plain(lines []wire.DiffLine) []Line {
	parts := []Part{{Lines: linesOf(lines)}}
	markChanges(parts)
	return parts[0].Lines
}

// showing reports, for each line, whether it is near a change or was asked for.
func showing(lines []wire.DiffLine, asked []Range) []bool {
	shows := make([]bool, len(lines))
	for i, line := range lines {
		if line.Kind != wire.LineSame {
			for near := max(i-patch.UsualContext, 0); near < min(i+patch.UsualContext+1, len(lines)); near++ {
				shows[near] = true
			}
		} else if slices.ContainsFunc(asked, func(r Range) bool { return r.has(line) }) {
			shows[i] = true
		}
	}
	return shows
}

// markChanges marks the words that differ, and carriage returns unless every line has one.
func markChanges(parts []Part) {
	deadline, mixedEnds := time.Now().Add(fileTime), false
	for _, part := range parts {
		mixedEnds = mixedEnds || slices.ContainsFunc(part.Lines, func(l Line) bool { return !strings.HasSuffix(l.Text, "\r") && !l.NoNewline })
	}
	for _, part := range parts {
		for i := range part.Lines {
			part.Lines[i].showsReturn = mixedEnds
		}
		for _, b := range blocksOf(part.Lines) {
			markWords(b, deadline)
		}
	}
}

// block is one unchanged line, or some removed lines and those that take their place.
type block struct{ old, new []Line }

func blocksOf(lines []Line) (blocks []block) {
	take := func(kind wire.LineKind) (taken []Line) {
		n := 0
		for n < len(lines) && lines[n].Kind == kind {
			n++
		}
		taken, lines = lines[:n], lines[n:]
		return taken
	}
	for len(lines) > 0 {
		if kind := lines[0].Kind; kind != wire.LineRemoved && kind != wire.LineAdded {
			blocks, lines = append(blocks, block{lines[:1], lines[:1]}), lines[1:]
			continue
		}
		removed := take(wire.LineRemoved)
		blocks = append(blocks, block{removed, take(wire.LineAdded)})
	}
	return blocks
}

// Pair is a row of the side-by-side view. A side that has no line there is nil.
type Pair struct{ Old, New *Line }

// SideBySide puts each removed line beside one that takes its place.
func SideBySide(lines []Line) (pairs []Pair) {
	at := func(side []Line, i int) *Line {
		if i >= len(side) {
			return nil
		}
		return &side[i]
	}
	for _, b := range blocksOf(lines) {
		for i := range max(len(b.old), len(b.new)) {
			pairs = append(pairs, Pair{at(b.old, i), at(b.new, i)})
		}
	}
	return pairs
}
