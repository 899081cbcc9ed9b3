package planfile

import (
	"regexp"
	"strings"
)

// formula is text that a spreadsheet would run. One that is guarded already is guarded again, so that an import
// can always take one apostrophe off.
var formula = regexp.MustCompile(`^'*\s*[=+\-@\t\r]`)

// GuardCell keeps a spreadsheet from taking a text for a formula.
func GuardCell(text string) string {
	if formula.MatchString(text) {
		return "'" + text
	}
	return text
}

// UnguardCell undoes GuardCell, and what other tools do to the same end.
func UnguardCell(text string) string {
	if bare, ok := strings.CutPrefix(text, "'"); ok && formula.MatchString(bare) {
		return bare
	}
	return text
}

// Cell writes a user's text for a CSV file. It is one cell even where a spreadsheet splits at semicolons or tabs.
func Cell(text string) string { return Quoted(GuardCell(text), ",;\"\r\n\t") }

// Quoted puts a text in quotes if it has one of some characters, or spaces around it.
func Quoted(text, special string) string {
	if strings.ContainsAny(text, special) || strings.TrimSpace(text) != text {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
