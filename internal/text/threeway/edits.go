package threeway

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// A span is the base's lines from one index up to another. An empty one is a place between two lines.
type span struct{ from, to int }

// reaches reports whether a span that starts no earlier overlaps this one, or is the same place.
func (s span) reaches(later span) bool { return later.from < s.to || later == s }

// An edit replaces a span with other lines.
type edit struct {
	span
	lines []string
}

// editsBetween reads the edits out of an anchored diff, which takes n log n time on any input.
func editsBetween(base, changed []string) (edits []edit) {
	unified := string(diff.Diff("", joinLines(base), "", joinLines(changed)))
	_, hunks, found := strings.Cut(unified, "\n@@")
	if !found {
		return nil
	}
	at := 0
	for line := range strings.Lines("@@" + hunks) {
		mark, text := line[0], line[1:len(line)-1]
		if mark == '@' {
			at = hunkStart(line)
			continue
		}
		if mark == ' ' {
			at++
			continue
		}
		if len(edits) == 0 || edits[len(edits)-1].to != at {
			edits = append(edits, edit{span: span{at, at}})
		}
		last := &edits[len(edits)-1]
		if mark == '+' {
			last.lines = append(last.lines, text)
		} else {
			at++
			last.to = at
		}
	}
	return edits
}

// hunkStart returns the index in the base that a heading such as "@@ -12,7 +12,8 @@" names.
func hunkStart(heading string) int {
	digits, _, _ := strings.Cut(strings.TrimPrefix(heading, "@@ -"), ",")
	number, _ := strconv.Atoi(digits)
	return number - 1
}

// joinLines ends the text with a mark and two blank lines. The diff anchors on lines that each side has once, and a
// blank one is too weak for that.
func joinLines(lines []string) []byte {
	return []byte(strings.Join(slices.Concat(lines, []string{"\x00", "", "", ""}), "\n"))
}
