// Package terminal turns what a program printed for a terminal into plain text.
package terminal

import (
	"regexp"
	"strings"
	"unicode"
)

// longestCode bounds what is held back for a control code that may never end.
const longestCode = 2048

var (
	// Control sequences such as colours, then strings such as titles and links, then the short escapes.
	code       = regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])`)
	unfinished = regexp.MustCompile(`(?:\r|\x1b(?:\[[0-?]*[ -/]*|[\]PX^_][^\x07\x1b\n]*\x1b?|[ -/]*))$`)
	newlines   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// Plain removes control codes. A line that was redrawn becomes a line for each drawing.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if Hidden(r) {
			return -1
		}
		return r
	}, newlines.Replace(code.ReplaceAllString(text, "")))
}

// Marked puts a mark in place of each control character, for text in which nothing may be hidden.
func Marked(text string) string {
	return strings.Map(func(r rune) rune {
		if Hidden(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Hidden reports whether a character is a control code, or changes the direction of the text.
func Hidden(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

// Unfinished returns how many bytes at the end of text are the start of a control code.
func Unfinished(text string) int {
	return len(unfinished.FindString(text[max(0, len(text)-longestCode):]))
}
