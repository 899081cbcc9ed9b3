package allocate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/wire"
)

// maxQueued bounds the dependencies that one fix adds.
const maxQueued = 100

// contenders returns, for each resource, the cards that are using it or could start now, in their turn.
func (g *graph) contenders() map[string][]int {
	all := map[string][]int{}
	running := g.byPriority(func(c Card) bool { return c.Runner != "" })
	free := g.byPriority(func(c Card) bool { return c.movable() && c.Waits == 0 && c.State != wire.StateBlocked })
	for _, i := range append(running, free...) {
		for _, name := range board.ResourceKeys(g.Cards[i].Resources) {
			all[name] = append(all[name], i)
		}
	}
	return all
}

// atOnce returns how many of some cards could be under way together, given who has them.
func (g *graph) atOnce(cards []int) (n int) {
	had := map[string]int{}
	for _, i := range cards {
		holder, slots := g.Cards[i].Holder(), 1
		if agent := g.agent(holder); agent != nil {
			slots = agent.Slots
		}
		if had[holder]++; holder == "" || had[holder] <= slots || g.Cards[i].Runner != "" {
			n++
		}
	}
	return n
}

func (g *graph) contendedResources() (found []conflict) {
	contenders := g.contenders()
	for _, name := range slices.Sorted(maps.Keys(contenders)) {
		cards, units := contenders[name], g.Units.Of(name)
		if g.atOnce(cards) <= units {
			continue
		}
		detail := fmt.Sprintf("%s could be under way at once, but %s has units for %d", g.refs(cards), name, units)
		c := conflictOf(wire.ResourceContended, name, g.Cards[cards[units]], detail)
		c.Excess = float64(len(cards) - units)
		found = append(found, conflict{c, func(g *graph) (string, []wire.Amendment) {
			if units == 0 {
				return "give " + name + " a unit", nil
			}
			return g.queue(slices.DeleteFunc(cards, func(i int) bool { return g.Cards[i].Waits > 0 && g.Cards[i].Runner == "" }), units)
		}})
	}
	return found
}

// queue makes each card that has no unit wait for one that has. None of them waits for anything yet, so
// this closes no cycle.
func (g *graph) queue(cards []int, units int) (string, []wire.Amendment) {
	var words []string
	var changes []wire.Amendment
	for n := units; n < min(len(cards), units+maxQueued); n++ {
		card, first := &g.Cards[cards[n]], g.Cards[cards[n-units]]
		if card.Runner != "" || len(card.Deps) == board.MaxDeps {
			continue
		}
		card.Deps, card.Waits = append(slices.Clip(card.Deps), first.ID), card.Waits+1
		g.needs[cards[n]] = append(g.needs[cards[n]], cards[n-units])
		words = append(words, card.ref()+" wait for "+first.ref())
		changes = append(changes, wire.Amendment{TaskID: card.ID, AddDeps: []string{first.ID}})
	}
	switch {
	case len(changes) > 0:
		return "make " + listed(words), changes
	case len(cards) > units:
		return "they are running; let them finish", nil
	}
	return fixedAlready, nil
}
