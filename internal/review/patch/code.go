package patch

import (
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/wire"
)

// Place is some lines of one side of a file. Both ends count.
type Place struct {
	Path        string
	Side        wire.Side
	First, Last int
}

// Lines are all the lines that are known of a file, in stretches that have no gap.
type Lines []wire.Hunk

// Lines reads the file's lines, for any number of questions about them.
func (f *File) Lines() Lines { return f.widen(f.storedHunks()) }

// HasAllLines reports whether Lines has the whole file, and not only its hunks.
func (f *File) HasAllLines() bool {
	_, stored := f.text(wire.SideNew)
	return f.Omitted == "" && (stored || !f.has(wire.SideOld))
}

// Around returns the lines of a place with a few on either side, or nil if any of them is not known.
func (l Lines) Around(place Place) []wire.DiffLine {
	for _, stretch := range l {
		index := func(number int) int {
			return slices.IndexFunc(stretch.Lines, func(line wire.DiffLine) bool { return line.On(place.Side) == number })
		}
		if first, last := index(place.First), index(place.Last); first >= 0 && last >= first {
			return stretch.Lines[max(first-UsualContext, 0):min(last+UsualContext+1, len(stretch.Lines))]
		}
	}
	return nil
}

// Ranges returns the numbers that are known of one side, such as "10 to 16".
func (l Lines) Ranges(side wire.Side) (ranges []string) {
	for _, stretch := range l {
		first, count := stretch.NewStart, stretch.NewLines
		if side == wire.SideOld {
			first, count = stretch.OldStart, stretch.OldLines
		}
		if count > 0 {
			ranges = append(ranges, fmt.Sprintf("%d to %d", first, first+count-1))
		}
	}
	return ranges
}

// on returns the lines that one side has.
func (l Lines) on(side wire.Side) (lines []wire.DiffLine) {
	for _, stretch := range l {
		for _, line := range stretch.Lines {
			if line.On(side) > 0 {
				lines = append(lines, line)
			}
		}
	}
	return lines
}
