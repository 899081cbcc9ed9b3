package diff

import (
	"strings"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/views/kit/terminal"
)

const (
	maxLines     = 2000
	maxLineChars = 500
)

// Diff is as much of a git diff as a page shows.
type Diff struct {
	artifactID string
	lines      []diffLine
	// The counts are of the whole diff.
	files, added, removed int
	cut                   bool
}

// diffLine has a kind, which is its class.
type diffLine struct{ kind, text string }

// Read sorts a diff's lines by kind, and keeps the first of them.
func Read(artifactID string, content []byte) Diff {
	diff, inHunk := Diff{artifactID: artifactID}, false
	for line := range strings.Lines(string(content)) {
		kind := "same"
		switch {
		case strings.HasPrefix(line, "diff "):
			kind, inHunk = "file", false
			diff.files++
		case strings.HasPrefix(line, "@@"):
			kind, inHunk = "hunk", true
		case !inHunk:
			kind = "about"
		case line[0] == '+':
			kind = "added"
			diff.added++
		case line[0] == '-':
			kind = "removed"
			diff.removed++
		}
		diff.keep(kind, line)
	}
	return diff
}

func (d *Diff) keep(kind, line string) {
	if len(d.lines) == maxLines {
		d.cut = true
		return
	}
	line = strings.TrimRight(line, "\r\n")
	if kind == "file" {
		line = fileName(line)
	} else if kind == "about" && d.files > 0 && repeatsHeading(line) {
		return
	}
	short := say.Cut(line, maxLineChars)
	d.cut = d.cut || short != line
	d.lines = append(d.lines, diffLine{kind, terminal.Marked(short)})
}

// fileName shortens "diff --git a/NAME b/NAME". Any other heading, such as a rename's, stays whole.
func fileName(heading string) string {
	names := strings.TrimPrefix(heading, "diff --git a/")
	if name := names[:max(0, len(names)-len(" b/"))/2]; names == name+" b/"+name {
		return name
	}
	return heading
}

func repeatsHeading(line string) bool {
	return strings.HasPrefix(line, "index ") || strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")
}
