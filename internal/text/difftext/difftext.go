// Package difftext writes a diff as plain text, for a terminal or a model. Each line has its numbers, so that a comment
// can name it. Control characters are spelled out, since a reviewer must see that they are there.
package difftext

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// Files lists files, each on a line with its counts.
func Files(files []wire.DiffFile) string {
	var list strings.Builder
	for _, f := range files {
		fmt.Fprintf(&list, "%6s %6s  %s\n", fmt.Sprint("+", f.Added), fmt.Sprint("-", f.Removed), Title(f))
	}
	return list.String()
}

// Title is a file's path, with all that its lines do not show.
func Title(f wire.DiffFile) string {
	var facts []string
	note := func(applies bool, fact string) {
		if applies {
			facts = append(facts, fact)
		}
	}
	note(f.Status == wire.FileAdded, "new")
	note(f.Status == wire.FileDeleted, "deleted")
	note(f.Status == wire.FileRenamed, "renamed from "+f.OldPath)
	note(f.OldMode != "" && f.Mode != "" && f.OldMode != f.Mode, "mode "+f.OldMode+" to "+f.Mode)
	note(f.Binary, "binary")
	note(f.NotUTF8, "not UTF-8")
	note(f.Collapsed, strings.TrimSuffix("collapsed: "+f.WhyCollapsed, ": "))
	note(f.Viewed, "viewed")
	if len(facts) == 0 {
		return terminal.Code(f.Path)
	}
	return terminal.Code(f.Path + " (" + strings.Join(facts, "; ") + ")")
}

// A Painter decorates a line of some kind. Headings have no kind.
type Painter func(kind wire.LineKind, line string) string

// Plain is the Painter that does nothing.
func Plain(_ wire.LineKind, line string) string { return line }

// File writes a file's title and its hunks.
func File(f wire.DiffFile, paint Painter) string {
	var text strings.Builder
	text.WriteString(paint("", "=== "+Title(f)) + "\n")
	if f.Omitted != "" {
		text.WriteString(terminal.Line(f.Omitted) + "\n")
	}
	for _, h := range f.Hunks {
		heading := fmt.Sprintf("@@ -%d,%d +%d,%d @@ %s", h.OldStart, h.OldLines, h.NewStart, h.NewLines, terminal.Code(h.Heading))
		text.WriteString(paint("", strings.TrimSpace(heading)) + "\n")
		text.WriteString(Lines(h.Lines, paint))
	}
	return text.String()
}

var marks = map[wire.LineKind]string{wire.LineSame: " ", wire.LineAdded: "+", wire.LineRemoved: "-"}

// Lines writes each line after its old number and its new one.
func Lines(lines []wire.DiffLine, paint Painter) string {
	var text strings.Builder
	for _, line := range lines {
		fmt.Fprintf(&text, "%5s %5s %s\n", number(line.Old), number(line.New), paint(line.Kind, marks[line.Kind]+terminal.Code(line.Text)))
		if line.NoNewline {
			fmt.Fprintf(&text, "%11s \\ No newline at end of file\n", "")
		}
	}
	return text.String()
}

func number(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
