package code

import (
	"fmt"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/planboard-dev/planboard/views/kit/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// MaxLineChars is how much of a line shows.
const MaxLineChars = 5000

// Line is a line of a change, as it is drawn.
type Line struct {
	wire.DiffLine
	// Cut is how many characters have been taken from the end of its Text.
	Cut int
	// looks has one for each byte of its Text.
	looks       []look
	showsReturn bool
}

type look struct {
	colour  colour
	changed bool
}

func linesOf(given []wire.DiffLine) []Line {
	lines := make([]Line, len(given))
	for i, line := range given {
		lines[i].DiffLine = line
		if over := utf8.RuneCountInString(line.Text) - MaxLineChars; over > 0 {
			lines[i].Text, lines[i].Cut = string([]rune(line.Text)[:MaxLineChars]), over
		}
		lines[i].looks = make([]look, len(lines[i].Text))
	}
	return lines
}

// HTML returns the line as markup, in which its text is escaped.
func (l Line) HTML() string {
	text := l.Text
	if !l.showsReturn {
		text = strings.TrimSuffix(text, "\r")
	}
	var out strings.Builder
	for from, to := 0, 0; from < len(text); from = to {
		for to < len(text) && (l.looks[to] == l.looks[from] || !utf8.RuneStart(text[to])) {
			to++
		}
		piece := escape(text, from, to)
		if c := l.looks[from].colour; c != plain {
			piece = `<span class="` + colourClasses[c] + `">` + piece + `</span>`
		}
		if l.looks[from].changed {
			piece = "<mark>" + piece + "</mark>"
		}
		out.WriteString(piece)
	}
	return out.String()
}

// HTML escapes a name or a line, and puts a mark in place of each character that would not be seen.
func HTML(text string) string { return escape(text, 0, len(text)) }

func escape(text string, from, to int) string {
	var out strings.Builder
	written := from
	for i, r := range text[from:to] {
		at := from + i
		if invisible(r, text[:at]) {
			fmt.Fprintf(&out, `%s<span class="invisible" data-code="%04X"></span>`, html.EscapeString(text[written:at]), r)
			written = at + utf8.RuneLen(r)
		}
	}
	return out.String() + html.EscapeString(text[written:to])
}

// invisible reports whether a character takes no room, passes for a space, or moves its neighbours.
func invisible(r rune, before string) bool {
	const zeroWidthNonJoiner, zeroWidthJoiner, ideographicSpace = '\u200c', '\u200d', '\u3000'
	switch {
	case r == '\n' || terminal.Hidden(r):
		return true
	case r < utf8.RuneSelf || r == ideographicSpace:
		return false
	case r == zeroWidthNonJoiner || r == zeroWidthJoiner || unicode.Is(unicode.Variation_Selector, r):
		// These are a part of the spelling in many scripts, and of emoji.
		last, _ := utf8.DecodeLastRuneInString(before)
		return before == "" || last < utf8.RuneSelf
	}
	return unicode.In(r, unicode.Cf, unicode.Z, unicode.Other_Default_Ignorable_Code_Point)
}
