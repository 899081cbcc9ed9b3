package picture

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/planboard-dev/planboard/internal/planner/allocate"
	"github.com/planboard-dev/planboard/wire"
)

// Graph shows what waits for what, from left to right.
type Graph struct {
	Width, Height float64
	Nodes         []Node
	Edges         []Edge
	// Unlinked counts the cards that have no part in it, and Omitted those that it has no room for.
	Unlinked, Omitted int
}

// Node is a card in the graph.
type Node struct {
	Box
	State  wire.State
	Holder string
}

// Edge leads from a card to one that waits for it.
type Edge struct {
	Path     string
	From, To string
	Critical bool
}

const (
	nodeWidth, nodeHeight = 190, 40
	layerWidth, rowHeight = nodeWidth + 56, nodeHeight + 10
	maxNodes, maxEdges    = 500, 3000
)

// GraphOf lays each group of linked cards out under the one before. A card is to the right of all that it
// waits for, and as near to their height as there is room.
func GraphOf(cards []allocate.Card, criticalPath []string) (g Graph) {
	l := linksOf(cards)
	g.Unlinked, g.Omitted = len(cards)-len(l.linked), max(0, len(l.linked)-maxNodes)
	critical, at := setOf(criticalPath), map[int]Box{}
	for _, group := range l.groups(l.linked[:len(l.linked)-g.Omitted]) {
		top, rows := g.Height+margin, map[int]int{}
		for depth, layer := range l.layers(group) {
			for _, i := range l.arrange(layer, rows) {
				card := cards[i]
				at[i] = Box{
					TaskName: wire.TaskName{TaskID: card.ID, Number: card.Number, Title: card.Title}, Critical: critical[card.ID],
					X: float64(margin + depth*layerWidth), Y: top + float64(rows[i]*rowHeight), Width: nodeWidth, Height: nodeHeight,
				}
				g.Nodes = append(g.Nodes, Node{at[i], card.State, card.Holder()})
				g.Width, g.Height = max(g.Width, at[i].X+nodeWidth+margin), max(g.Height, at[i].Y+rowHeight)
			}
		}
	}
	follows := map[string]string{}
	for n := 1; n < len(criticalPath); n++ {
		follows[criticalPath[n]] = criticalPath[n-1]
	}
	for _, i := range slices.Sorted(maps.Keys(at)) {
		for _, need := range l.needs[i] {
			if from, shown := at[need]; shown && len(g.Edges) < maxEdges {
				g.Edges = append(g.Edges, Edge{curve(from, at[i]), from.TaskID, cards[i].ID, follows[cards[i].ID] == from.TaskID})
			}
		}
	}
	return g
}

// curve runs between two rows of cards where it passes a layer, so that it never seems to touch one.
func curve(from, to Box) string {
	const gap = layerWidth - nodeWidth
	x, y, endY := from.X+from.Width, from.Y+from.Height/2, to.Y+to.Height/2
	path := fmt.Sprintf("M%v %v", x, y)
	if to.X-x > gap {
		lane := to.Y - (rowHeight-nodeHeight)/2
		path += fmt.Sprintf("C%v %v %[1]v %[3]v %v %[3]vH%[5]v", x+gap/2, y, lane, x+gap, to.X-gap)
		x, y = to.X-gap, lane
	}
	return path + fmt.Sprintf("C%v %v %[1]v %[3]v %v %[3]v", x+gap/2, y, endY, to.X)
}

// links are the dependencies among some cards, by their indexes.
type links struct {
	needs, neededBy [][]int
	linked          []int
}

func linksOf(cards []allocate.Card) links {
	l, index := links{needs: make([][]int, len(cards)), neededBy: make([][]int, len(cards))}, map[string]int{}
	for i, card := range cards {
		index[card.ID] = i
	}
	for i, card := range cards {
		for _, id := range card.Deps {
			if need, unfinished := index[id]; unfinished {
				l.needs[i], l.neededBy[need] = append(l.needs[i], need), append(l.neededBy[need], i)
			}
		}
	}
	for i := range cards {
		if len(l.needs[i])+len(l.neededBy[i]) > 0 {
			l.linked = append(l.linked, i)
		}
	}
	return l
}

// groups splits cards into those that are linked to each other. Neighbours come near each other in a group.
func (l links) groups(cards []int) (groups [][]int) {
	left := map[int]bool{}
	for _, i := range cards {
		left[i] = true
	}
	var gather func(i int, group []int) []int
	gather = func(i int, group []int) []int {
		if !left[i] {
			return group
		}
		left[i], group = false, append(group, i)
		for _, next := range slices.Concat(l.neededBy[i], l.needs[i]) {
			group = gather(next, group)
		}
		return group
	}
	for _, i := range cards {
		if left[i] {
			groups = append(groups, gather(i, nil))
		}
	}
	return groups
}

func (l links) layers(group []int) (layers [][]int) {
	const unknown = -1
	depths := map[int]int{}
	for _, i := range group {
		depths[i] = unknown
	}
	var depth func(i int) int
	depth = func(i int) int {
		if d, member := depths[i]; !member {
			return unknown
		} else if d == unknown {
			depths[i] = 0
			for _, need := range l.needs[i] {
				depths[i] = max(depths[i], depth(need)+1)
			}
		}
		return depths[i]
	}
	for _, i := range group {
		for len(layers) <= depth(i) {
			layers = append(layers, nil)
		}
		layers[depth(i)] = append(layers[depth(i)], i)
	}
	return layers
}

// arrange gives each card of a layer its row, and returns them from the top.
func (l links) arrange(layer []int, rows map[int]int) []int {
	wish := map[int]float64{}
	for _, i := range layer {
		for _, need := range l.needs[i] {
			wish[i] += float64(rows[need]) / float64(len(l.needs[i]))
		}
	}
	slices.SortStableFunc(layer, func(i, j int) int { return cmp.Compare(wish[i], wish[j]) })
	next := 0
	for n, i := range layer {
		// A crowded layer starts higher, so that the graph does not sink to the right.
		rows[i] = max(next, int(wish[i])-(len(layer)-n-1)/2)
		next = rows[i] + 1
	}
	return layer
}
