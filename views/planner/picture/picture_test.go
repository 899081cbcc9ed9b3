package picture_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/planboard-dev/planboard/internal/planner/allocate"
	"github.com/planboard-dev/planboard/views/planner/picture"
)

func TestAt200CardsNoneOverlapsAndEachCanShowItsNumber(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	b := allocate.Board{EffortPerDay: 1, Agents: []allocate.Agent{{Name: "a", Capacity: 10, Slots: 1}, {Name: "b", Capacity: 10, Slots: 3}}}
	for i := range 200 {
		card := allocate.Card{ID: strconv.Itoa(i), Number: i + 1, Effort: float64(1 + random.IntN(5))}
		for range min(i, random.IntN(3)) {
			card.Deps = append(card.Deps, strconv.Itoa(random.IntN(i)))
		}
		b.Cards = append(b.Cards, card)
	}
	forecast := allocate.Forecast(b)
	timeline, graph := picture.TimelineOf(forecast), picture.GraphOf(b.Cards, forecast.CriticalPath)
	var bars, nodes []picture.Box
	for _, bar := range timeline.Bars {
		bars = append(bars, bar.Box)
	}
	left := map[string]float64{}
	for _, node := range graph.Nodes {
		nodes, left[node.TaskID] = append(nodes, node.Box), node.X
	}
	if len(bars) != 200 || len(nodes)+graph.Unlinked != 200 || len(graph.Edges) < 150 {
		t.Fatalf("there are %d bars, %d nodes and %d edges", len(bars), len(nodes), len(graph.Edges))
	}
	for _, edge := range graph.Edges {
		if left[edge.From] >= left[edge.To] {
			t.Errorf("%s is not to the left of %s, which waits for it", edge.From, edge.To)
		}
	}
	for _, boxes := range [][]picture.Box{bars, nodes} {
		for i, a := range boxes {
			if a.Width < 40 {
				t.Errorf("#%d is %v wide", a.Number, a.Width)
			}
			for _, b := range boxes[:i] {
				if a.X < b.X+b.Width && b.X < a.X+a.Width && a.Y < b.Y+b.Height && b.Y < a.Y+a.Height {
					t.Errorf("#%d lies on #%d", a.Number, b.Number)
				}
			}
		}
	}
}
