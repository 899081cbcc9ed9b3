package formats

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/documents/proposal"
)

// nest adds the dependencies that nesting implies. In a written plan they are a document's. A tracker's parent is more
// often an epic that runs beside its parts, so there a subtask only waits for what still holds its parent back.
func (b *Board) nest() (fits bool) {
	if b.Exported || !slices.ContainsFunc(b.Cards, func(c *Card) bool { return c.Parent >= 0 }) {
		return true
	}
	nodes := make([]proposal.Node, len(b.Cards))
	for i, c := range b.Cards {
		nodes[i] = proposal.Node{Parent: c.Parent, Needs: c.Needs}
	}
	implied, fits := proposal.Implied(nodes, maxLinks)
	written := b.Format == "taskmaster" || b.Format == "markdown" && b.Columns == nil
	for i, deps := range implied {
		c := b.Cards[i]
		for _, other := range deps {
			dep := b.Cards[other]
			holdsBack := dep.Parent != i && !b.isDone(dep) && !b.isDone(c)
			if !dep.Archived && (written || holdsBack) { // an archived card is never done
				c.Needs = append(c.Needs, other)
			}
		}
	}
	return fits
}
