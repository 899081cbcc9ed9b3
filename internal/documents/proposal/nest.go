package proposal

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Nest gives cards the dependencies that their nesting implies.
func Nest(cards []Card) error {
	keys, index := []string{}, make(map[string]int, len(cards))
	indexOf := func(key string) int {
		if _, known := index[key]; !known {
			index[key], keys = len(keys), append(keys, key)
		}
		return index[key]
	}
	for _, card := range cards {
		indexOf(card.Key)
	}
	nodes := make([]Node, len(cards))
	for i, card := range cards {
		nodes[i].Parent = -1
		if parent, proposed := index[card.ParentID.Value]; proposed && parent < len(cards) {
			nodes[i].Parent = parent
		}
		for _, dep := range card.Deps.Value {
			nodes[i].Needs = append(nodes[i].Needs, indexOf(dep))
		}
	}
	for len(nodes) < len(keys) { // cards on the board, such as #12
		nodes = append(nodes, Node{Parent: -1})
	}
	implied, fits := Implied(nodes, board.MaxBatchDeps)
	if !fits {
		return fault.Invalid("content", "too_many", "makes over %d dependencies, with those that subtasks inherit; split it", board.MaxBatchDeps)
	}
	for i, card := range cards {
		deps := slices.Clone(card.Deps.Value)
		for _, dep := range implied[i] {
			deps = append(deps, keys[dep])
		}
		if len(deps) > 0 {
			cards[i].Deps = wire.Set(deps)
		}
	}
	return nil
}

// Node is a card's links, as indexes of other nodes. Parent is -1 for none.
type Node struct {
	Parent int
	Needs  []int
}

// Implied returns the dependencies that nesting adds to each node: a card waits for its subtasks, and they wait for
// what it was said to wait for. Without them agents would take a card and its parts at once. What the cards say
// themselves wins: an implied dependency that would close a loop is left out. The parents must have no loop.
//
// It gives up if the nodes would have more than most dependencies, not counting those on their subtasks.
func Implied(nodes []Node, most int) (implied [][]int, fits bool) {
	depths := depthsOf(len(nodes), func(i int) int { return nodes[i].Parent })
	under := func(i, ancestor int) bool {
		for depths[i] > depths[ancestor] {
			i = nodes[i].Parent
		}
		return i == ancestor
	}
	inherited, parts, total := make([][]int, len(nodes)), make([][]int, len(nodes)), 0
	for _, level := range levelsOf(depths) {
		for _, i := range level {
			if up := nodes[i].Parent; up >= 0 {
				outside := slices.DeleteFunc(slices.Clone(nodes[up].Needs), func(dep int) bool { return under(dep, up) })
				inherited[i], parts[up] = append(outside, inherited[up]...), append(parts[up], i)
			}
			if total += len(nodes[i].Needs) + len(inherited[i]); total > most {
				return nil, false
			}
		}
	}
	all := make([][]int, len(nodes))
	for i, node := range nodes {
		all[i] = slices.Concat(node.Needs, inherited[i], parts[i])
	}
	loop := loops(all)
	for i, node := range nodes {
		all[i] = slices.DeleteFunc(all[i][len(node.Needs):], func(dep int) bool { return loop[dep] == loop[i] })
	}
	return all, true
}

// depthsOf returns how many ancestors each of count cards has.
func depthsOf(count int, parentOf func(int) int) []int {
	depths := make([]int, count)
	for i := range depths {
		for up := parentOf(i); up >= 0 && depths[i] <= board.MaxSubtaskDepth; up = parentOf(up) {
			depths[i]++
		}
	}
	return depths
}

// levelsOf returns the indexes at each depth, from the top.
func levelsOf(depths []int) (levels [][]int) {
	for i, depth := range depths {
		for len(levels) <= depth {
			levels = append(levels, nil)
		}
		levels[depth] = append(levels[depth], i)
	}
	return levels
}

// loops numbers a graph's nodes so that two have the same number if each leads to the other. It is
// Tarjan's algorithm.
func loops(graph [][]int) []int {
	order, component := make([]int, len(graph)), make([]int, len(graph))
	var stack []int
	visited := 0
	var visit func(node int) int
	visit = func(node int) int {
		visited++
		order[node] = visited
		low, start := visited, len(stack)
		stack = append(stack, node)
		for _, next := range graph[node] {
			if order[next] == 0 {
				low = min(low, visit(next))
			} else if component[next] == 0 {
				low = min(low, order[next])
			}
		}
		if low == order[node] {
			for _, member := range stack[start:] {
				component[member] = low
			}
			stack = stack[:start]
		}
		return low
	}
	for node := range graph {
		if order[node] == 0 {
			visit(node)
		}
	}
	return component
}
