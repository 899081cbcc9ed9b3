package say

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const maxQuotedChars = 60

// Quote returns a user's text as it should appear in a message: quoted, and cut if it is long.
func Quote(s string) string {
	if utf8.RuneCountInString(s) > maxQuotedChars {
		return fmt.Sprintf("%.*q…", maxQuotedChars, s)
	}
	return fmt.Sprintf("%q", s)
}

// Cut shortens text to about maxChars, and marks the cut.
func Cut(s string, maxChars int) string {
	if utf8.RuneCountInString(s) <= maxChars {
		return s
	}
	return string([]rune(s)[:maxChars-1]) + "…"
}

var plainWord = regexp.MustCompile(`^[\w./:-]+$`)

// ShellWord returns text as one word of a POSIX shell, in which nothing is expanded.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Some quotes the first few of some texts, and counts the rest.
func Some(texts []string, shown int) string {
	quoted := slices.Clone(texts)
	for i := range min(len(texts), shown) {
		quoted[i] = Quote(texts[i])
	}
	return List(quoted, shown)
}

// List joins the first few of some names, and counts the rest.
func List(names []string, shown int) string {
	if more := len(names) - shown; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), more)
	}
	return strings.Join(names, ", ")
}
