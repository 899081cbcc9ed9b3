package formats

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
)

// link turns the cards' references into indexes, and drops those that are unknown or that close a cycle.
func (b *Board) link() error {
	refs := b.references()
	for i, c := range b.Cards {
		each := func(link string, texts []string, visit func(other int)) {
			for _, text := range texts {
				found, unknown := refs.list(i, text)
				for _, ref := range unknown {
					refs.unknown(i, link, ref)
				}
				for _, other := range found {
					visit(other)
				}
				if b.spent.links += len(found) + len(unknown); b.spent.links > 2*maxLinks { // some formats give both ends
					return
				}
			}
		}
		each("dependency", c.needs, func(other int) { c.Needs = append(c.Needs, other) })
		each("dependent", c.blocks, func(other int) { b.Cards[other].Needs = append(b.Cards[other].Needs, i) })
		each("subtask", c.children, func(other int) { b.Cards[other].Parent = i })
		if parent, ok := refs.one(i, c.parent); ok && c.parent != "" {
			c.Parent = parent
		} else if !noRef.MatchString(c.parent) {
			refs.unknown(i, "parent", c.parent)
		}
		if c.needs, c.blocks, c.children = nil, nil, nil; b.spent.links > 2*maxLinks {
			return tooMany(maxLinks, "dependencies")
		}
	}
	b.untangleParents()
	if b.untangleNeeds() > maxLinks {
		return tooMany(maxLinks, "dependencies")
	}
	return nil
}

// untangleNeeds walks the dependencies depth first, and drops each that leads back onto its own path. It
// returns how many are left.
func (b *Board) untangleNeeds() (total int) {
	const onPath, finished = 1, 2
	type step struct{ card, next int }
	marks, lastFrom := make([]uint8, len(b.Cards)), make([]int, len(b.Cards))
	for i, c := range b.Cards {
		c.Needs = slices.DeleteFunc(c.Needs, func(other int) bool {
			repeated := lastFrom[other] == i+1
			lastFrom[other] = i + 1
			return repeated
		})
		if len(c.Needs) > board.MaxDeps {
			c.Needs = c.Needs[:board.MaxDeps]
			b.warn(c, "only its first %d dependencies were kept", board.MaxDeps)
		}
	}
	for start := range b.Cards {
		for path := []step{{card: start}}; len(path) > 0 && marks[start] != finished; {
			top := &path[len(path)-1]
			c := b.Cards[top.card]
			if marks[top.card] = onPath; top.next == len(c.Needs) {
				marks[top.card], path, total = finished, path[:len(path)-1], total+len(c.Needs)
				continue
			}
			switch other := c.Needs[top.next]; marks[other] {
			case onPath:
				c.Needs = slices.Delete(c.Needs, top.next, top.next+1)
				b.warn(c, "its dependency on %s would make a cycle, and was dropped", b.Where(b.Cards[other]))
			case finished:
				top.next++
			default:
				path = append(path, step{card: other})
			}
		}
	}
	return total
}

func (b *Board) untangleParents() {
	const onPath = -1
	levels := make([]int, len(b.Cards)) // from 1, once known
	for start := range b.Cards {
		var path []int
		for i := start; i >= 0 && levels[i] == 0; i = b.Cards[i].Parent {
			levels[i], path = onPath, append(path, i)
		}
		for _, i := range slices.Backward(path) {
			c := b.Cards[i]
			switch {
			case c.Parent < 0:
			case levels[c.Parent] == onPath:
				b.warn(c, "its parent would make a cycle, and was dropped")
			case board.CheckSubtaskDepth(levels[c.Parent]) != nil:
				b.warn(c, "is nested more than %d levels deep, so its parent was dropped", board.MaxSubtaskDepth)
			default:
				levels[i] = levels[c.Parent] + 1
				continue
			}
			c.Parent, levels[i] = -1, 1
		}
	}
}
