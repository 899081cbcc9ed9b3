package threeway

import (
	"cmp"
	"slices"
	"strings"
)

// Text merges by lines. Changes to different lines are all kept, even if the lines are neighbours. Different changes to
// one line clash, and so does different text added at one place; all of ours then stays as it is. A change of line ends
// alone is no change.
func Text(base, ours, theirs string) (string, *Clash[string]) {
	baseLines, ourLines, theirLines := splitLines(base), splitLines(ours), splitLines(theirs)
	switch {
	case slices.Equal(theirLines, baseLines), slices.Equal(theirLines, ourLines):
		return ours, nil
	case slices.Equal(ourLines, baseLines):
		return theirs, nil
	}

	var merged []string
	clashed, done := false, 0
	for _, r := range regions(editsBetween(baseLines, ourLines), editsBetween(baseLines, theirLines)) {
		lines, agreed := r.merge(baseLines)
		clashed = clashed || !agreed
		merged = append(merged, baseLines[done:r.from]...)
		merged = append(merged, lines...)
		done = r.to
	}
	text := strings.Join(append(merged, baseLines[done:]...), "\n")
	if clashed {
		return ours, &Clash[string]{Ours: ours, Theirs: theirs, Overruled: text}
	}
	return text, nil
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
}

// A region is a span of the base, with all the edits that fall in it.
type region struct {
	span
	ours, theirs []edit
}

// regions groups the edits that overlap, in the base's order.
func regions(ours, theirs []edit) []region {
	var single []region
	for _, e := range ours {
		single = append(single, region{span: e.span, ours: []edit{e}})
	}
	for _, e := range theirs {
		single = append(single, region{span: e.span, theirs: []edit{e}})
	}
	slices.SortFunc(single, func(a, b region) int { return cmp.Or(a.from-b.from, a.to-b.to) })

	var grouped []region
	for _, next := range single {
		if len(grouped) == 0 || !grouped[len(grouped)-1].reaches(next.span) {
			grouped = append(grouped, next)
			continue
		}
		last := &grouped[len(grouped)-1]
		last.to = max(last.to, next.to)
		last.ours = append(last.ours, next.ours...)
		last.theirs = append(last.theirs, next.theirs...)
	}
	return grouped
}

// merge returns the region's lines. They are theirs if the sides do not agree.
func (r region) merge(base []string) (lines []string, agreed bool) {
	ours, theirs := r.edited(base, r.ours), r.edited(base, r.theirs)
	switch {
	case len(r.theirs) == 0, r.extends(ours, theirs):
		return ours, true
	case len(r.ours) == 0, r.extends(theirs, ours):
		return theirs, true
	}
	return theirs, false
}

// extends reports whether one side made the other's change, and at most added lines before or after it.
func (r region) extends(long, short []string) bool {
	extra := len(long) - len(short)
	shortRemoves := len(short) < r.to-r.from // what looks added may then be a change to a line that it removed
	if extra <= 0 || shortRemoves {
		return slices.Equal(long, short)
	}
	return slices.Equal(long[:len(short)], short) || slices.Equal(long[extra:], short)
}

// edited returns the region as one side has it.
func (r region) edited(base []string, edits []edit) (lines []string) {
	done := r.from
	for _, e := range edits {
		lines = append(lines, base[done:e.from]...)
		lines = append(lines, e.lines...)
		done = e.to
	}
	return append(lines, base[done:r.to]...)
}
