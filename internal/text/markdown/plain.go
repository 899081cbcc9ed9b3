package markdown

import (
	"html"
	"regexp"
	"strings"
)

// Text is escaped in what HTML returns, so every < there starts a tag.
var tag = regexp.MustCompile(`<[^>]*>`)

// Line returns the words of a text, without its marks, as one line that is not HTML.
func (p Page) Line(markdown string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(p.HTML(markdown), ""))), " ")
}
