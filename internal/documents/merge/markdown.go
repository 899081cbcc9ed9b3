package merge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/documents/outline"
)

// Markdown returns the union as a plan document.
func (u Union) Markdown(title string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n\nMerged from %s. Duplicates joined: %d.\n\n", outline.Escape(title), outline.Escape(strings.Join(u.authors, ", ")), u.joined)
	if len(u.contradictions) > 0 {
		text.WriteString("## To settle\n\nThe proposals disagree here. Edit the list below before you approve it, or put it to a vote.\n\n")
		for _, c := range u.contradictions {
			// Quoted, so that nothing in it can be read as a card.
			fmt.Fprintf(&text, "> %s.\n\n", outline.Escape(c.Detail))
		}
	}
	text.WriteString("## Cards\n\n")
	children := map[string][]*card{}
	for _, c := range u.cards {
		children[c.Parent] = append(children[c.Parent], c)
	}
	var write func(parent string, depth int)
	write = func(parent string, depth int) {
		for _, c := range children[parent] {
			entry := outline.Entry{
				Name: c.Key, Title: c.Title, Description: c.Description, Capabilities: c.Capabilities, Depth: depth,
				Done: c.done, Assignee: c.Assignee, Labels: c.Labels, Due: c.Due, Priority: c.Priority, Paths: c.paths,
				// That a card waits for its parts goes without saying.
				Needs: slices.DeleteFunc(slices.Clone(c.Deps), func(dep string) bool { return u.byKey[dep] != nil && u.byKey[dep].Parent == c.Key }),
			}
			if len(c.checks) > 0 {
				entry.Check = c.checks[0].value
			}
			if c.Effort != nil {
				entry.Effort, entry.NoEffort = *c.Effort, *c.Effort == 0
			}
			text.WriteString(entry.Markdown())
			write(c.Key, depth+1)
		}
	}
	write("", 0)
	return text.String()
}
