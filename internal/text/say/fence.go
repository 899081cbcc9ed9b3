package say

import (
	"regexp"
	"strings"
)

var backticks = regexp.MustCompile("`+")

// Fence returns text as a Markdown block of some kind, which nothing in the text can close.
func Fence(kind, text string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fence + kind + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
}
