package patch

import (
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

// UsualContext is how many unchanged lines git puts around a change.
const UsualContext = 3

// Hunks returns the file's changes, with so many unchanged lines around each. Without its contents, there are no more
// of those than the diff has.
func (f *File) Hunks(context int) []wire.Hunk {
	hunks := f.storedHunks()
	if context == UsualContext {
		return hunks
	}
	regrouped := []wire.Hunk{}
	for _, stretch := range f.widen(hunks) {
		regrouped = append(regrouped, regroup(stretch, context)...)
	}
	for i := range regrouped {
		regrouped[i].Heading = headingAt(hunks, regrouped[i].NewStart)
	}
	return regrouped
}

// storedHunks returns the hunks as the diff has them.
func (f *File) storedHunks() []wire.Hunk {
	hunks := []wire.Hunk{}
	if f.Omitted != "" {
		return hunks
	}
	f.eachHunk(func(head hunkHead) {
		hunks = append(hunks, wire.Hunk{OldStart: head.old, NewStart: head.new, Heading: readable(head.heading)})
	}, func(line wire.DiffLine) {
		line.Text = readable(line.Text)
		last := &hunks[len(hunks)-1]
		last.Lines = append(last.Lines, line)
	})
	hunks = slices.DeleteFunc(hunks, func(h wire.Hunk) bool { return len(h.Lines) == 0 })
	for i, h := range hunks {
		if f.reversed {
			h = reverse(h)
		}
		hunks[i] = counted(h)
	}
	return hunks
}

// counted completes a hunk whose starts are the numbers of its first line. As in git, an empty side names the line before.
func counted(h wire.Hunk) wire.Hunk {
	for _, line := range h.Lines {
		h.OldLines += min(line.Old, 1)
		h.NewLines += min(line.New, 1)
	}
	if h.OldLines == 0 {
		h.OldStart--
	}
	if h.NewLines == 0 {
		h.NewStart--
	}
	return h
}

// reverse returns the hunk that undoes one, with what it removes still before what it adds.
func reverse(h wire.Hunk) wire.Hunk {
	undoing := wire.Hunk{OldStart: h.NewStart, NewStart: h.OldStart, Heading: h.Heading}
	var added []wire.DiffLine
	for _, line := range h.Lines {
		line.Old, line.New = line.New, line.Old
		switch line.Kind {
		case wire.LineRemoved:
			line.Kind = wire.LineAdded
			added = append(added, line)
			continue
		case wire.LineAdded:
			line.Kind = wire.LineRemoved
		default:
			undoing.Lines, added = append(undoing.Lines, added...), nil
		}
		undoing.Lines = append(undoing.Lines, line)
	}
	undoing.Lines = append(undoing.Lines, added...)
	return undoing
}

// widen returns the whole file as one hunk if its contents are at hand, or else the hunks as they are.
func (f *File) widen(hunks []wire.Hunk) []wire.Hunk {
	if text, known := f.text(wire.SideNew); known && f.Omitted == "" {
		if lines, fits := fill(hunks, text); fits && len(lines) > 0 {
			return []wire.Hunk{counted(wire.Hunk{OldStart: 1, NewStart: 1, Lines: lines})}
		}
	}
	return hunks
}

// fill puts the unchanged lines of a file's new text around its hunks, and reports whether the hunks are of that text.
func fill(hunks []wire.Hunk, text string) (lines []wire.DiffLine, fits bool) {
	rest, at := cursor{text}, hunkHead{old: 1, new: 1}
	unchanged := func() wire.DiffLine {
		line := wire.DiffLine{Kind: wire.LineSame, Text: readable(rest.next())}
		line.NoNewline = rest.rest == "" && !strings.HasSuffix(text, "\n")
		return at.number(line)
	}
	for _, h := range hunks {
		for _, line := range h.Lines {
			for (line.Old > at.old || line.New > at.new) && rest.rest != "" {
				lines = append(lines, unchanged())
			}
			inText := line.New == 0 || rest.rest != "" && readable(rest.next()) == line.Text
			if !inText || at.number(line) != line {
				return nil, false
			}
			lines = append(lines, line)
		}
	}
	for rest.rest != "" {
		lines = append(lines, unchanged())
	}
	return lines, true
}

// regroup cuts a stretch of lines into hunks, with so many unchanged lines around each change.
func regroup(stretch wire.Hunk, context int) (hunks []wire.Hunk) {
	context = min(context, len(stretch.Lines))
	type span struct{ from, to int }
	var spans []span
	for i, line := range stretch.Lines {
		around := span{max(i-context, 0), min(i+context+1, len(stretch.Lines))}
		switch last := len(spans) - 1; {
		case line.Kind == wire.LineSame:
		case last >= 0 && spans[last].to >= around.from:
			spans[last].to = around.to
		default:
			spans = append(spans, around)
		}
	}
	for _, s := range spans {
		lines := stretch.Lines[s.from:s.to]
		if len(lines) == len(stretch.Lines) {
			return []wire.Hunk{stretch}
		}
		first := wire.Hunk{OldStart: firstNumber(lines, wire.SideOld), NewStart: firstNumber(lines, wire.SideNew), Lines: lines}
		hunks = append(hunks, counted(first))
	}
	return hunks
}

// firstNumber is for lines that are cut from a longer stretch, so that one of them is unchanged.
func firstNumber(lines []wire.DiffLine, side wire.Side) int {
	return lines[slices.IndexFunc(lines, func(line wire.DiffLine) bool { return line.On(side) > 0 })].On(side)
}

// headingAt returns the heading of the hunk that has a new line, if that is as good for a hunk that starts there.
func headingAt(hunks []wire.Hunk, line int) string {
	i, found := slices.BinarySearchFunc(hunks, line, func(h wire.Hunk, line int) int { return h.NewStart - line })
	if !found {
		i--
	}
	if i < 0 || line > hunks[i].NewStart+UsualContext {
		return ""
	}
	return hunks[i].Heading
}
