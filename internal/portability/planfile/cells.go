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
