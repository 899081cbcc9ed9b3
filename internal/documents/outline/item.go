package outline

import (
	"html"
	"regexp"

	"github.com/planboard-dev/planboard/wire"
)

// Item is what the notation says of one list item, for a reader that finds the items by itself.
type Item struct {
	Fields wire.TaskFields
	// Name is such as T004, if it has one.
	Name string
	// Needs are its clauses of dependencies, as they were written.
	Needs []string
}

// ReadItem reads an item's first line, after its box, and the lines under it.
func ReadItem(first string, body []string) Item {
	n := readNotation(first, body)
	return Item{Fields: n.fields, Name: n.name, Needs: n.needs}
}

// Spans returns the names in a clause, each as its first and its last: T4 and T4, or T4 and T7 for T4-T7.
func Spans(clause string) (spans [][2]string) {
	for _, match := range nameOrSpan.FindAllStringSubmatch(clause, -1) {
		if match[2] == "" {
			match[2] = match[1]
		}
		spans = append(spans, [2]string{match[1], match[2]})
	}
	return spans
}

// Plain undoes Escape.
func Plain(markdown string) string { return plain(markdown) }

var guardedStart = regexp.MustCompile(`(?m)^(?:[ \t>]|[-*+] |\d+[.)] )*&#(?:91|42|95|40|68|100|60);`)

// Unguard returns a description as it was before Entry.Markdown kept its lines from starting blocks.
func Unguard(description string) string {
	return guardedStart.ReplaceAllStringFunc(description, html.UnescapeString)
}
