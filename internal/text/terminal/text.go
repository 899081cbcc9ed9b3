// Package terminal makes text that others wrote safe to print, and lays it out to fit a terminal.
package terminal

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// sequences are the colour, cursor and title codes that programs print. Dropping the escape alone is what
// makes them harmless; dropping the rest keeps a log readable.
var sequences = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)`)

// A lone carriage return would let a line write over itself.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n")

// Text returns text without control codes or bidi controls. Line breaks and tabs stay.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		if controls(r) {
			return -1
		}
		return r
	}, lineEnds.Replace(sequences.ReplaceAllString(text, "")))
}

// Line is Text on one line.
func Line(text string) string { return strings.Join(strings.Fields(Text(text)), " ") }

// Indent is Text with each line set in, so that it cannot pass for what is printed around it.
func Indent(text string) string {
	var out strings.Builder
	for line := range strings.SplitSeq(strings.Trim(Text(text), "\n"), "\n") {
		out.WriteString(strings.TrimRight("    "+line, " ") + "\n")
	}
	return out.String()
}

// Code returns a line of code with its control characters spelled out, such as <U+001B>. Tabs stay.
func Code(line string) string {
	var out strings.Builder
	for _, r := range line {
		if controls(r) || r == '\n' || r == '\u2028' || r == '\u2029' {
			fmt.Fprintf(&out, "<%U>", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// JSON escapes the controls that encoders leave as they are. The value is unchanged.
func JSON(encoded []byte) []byte {
	var out bytes.Buffer
	for _, r := range string(encoded) {
		if controls(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.Bytes()
}

func controls(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}
