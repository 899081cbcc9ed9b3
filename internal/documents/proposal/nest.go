package proposal

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// Nest adds the dependencies that nesting implies: a card waits for its subtasks, and they wait for what
// it was said to wait for. Without them agents would take a card and its parts at once. What the cards say
// themselves wins: an implied dependency that would close a loop is left out. A parent must come before its
// subtasks.
func Nest(cards []Card) error {
	index := make(map[string]int, len(cards))
	for i, card := range cards {
		index[card.Key] = i
	}
	parent := func(key string) string {
		if i, ok := index[key]; ok {
			return cards[i].ParentID.Value
		}
		return ""
	}
	under := func(key, ancestor string) bool {
		for depth := 0; key != "" && key != ancestor && depth <= board.MaxSubtaskDepth; depth++ {
			key = parent(key)
		}
		return key == ancestor
	}

	all, inherited, total := board.Graph{}, map[string][]string{}, 0
	for _, card := range cards {
		up := card.ParentID.Value
		if _, proposed := index[up]; proposed {
			outside := slices.DeleteFunc(slices.Clone(cards[index[up]].Deps.Value), func(dep string) bool { return under(dep, up) })
			inherited[card.Key] = append(outside, inherited[up]...)
			all[up] = append(all[up], card.Key)
		}
		all[card.Key] = slices.Concat(card.Deps.Value, inherited[card.Key])
		if total += len(all[card.Key]); total > board.MaxBatchDeps {
			return fault.Invalid("content", "too_many", "makes over %d dependencies, with those that subtasks inherit; split it", board.MaxBatchDeps)
		}
	}
	loop := loops(all)
	for i, card := range cards {
		deps := slices.Clone(card.Deps.Value)
		for _, implied := range all[card.Key][len(deps):] {
			if loop[implied] != loop[card.Key] {
				deps = append(deps, implied)
			}
		}
		if len(deps) > 0 {
			cards[i].Deps = wire.Set(deps)
		}
	}
	return nil
}

// loops numbers a graph's nodes so that two have the same number if each leads to the other. It is
// Tarjan's algorithm.
func loops(graph board.Graph) map[string]int {
	order, component := map[string]int{}, map[string]int{}
	var stack []string
	var visit func(node string) int
	visit = func(node string) int {
		order[node] = len(order) + 1
		low, start := order[node], len(stack)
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
