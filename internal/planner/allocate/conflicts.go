package allocate

import (
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/wire"
)

// conflict is one that has been found, with the way to fix it. A fix changes the graph that it is given,
// which earlier fixes may have changed, and says what it did. It never touches a running card.
type conflict struct {
	wire.PlanConflict
	fix func(*graph) (string, []wire.Amendment)
}

const maxConflicts = 500

// Conflicts returns a board's first conflicts, each with what resolving all of them would do about it.
func Conflicts(b Board) []wire.PlanConflict {
	fixed, _ := resolve(b, nil)
	return fixed
}

// Resolve fixes the conflicts with the given ids, or all. It returns them, and those that the board then has.
func Resolve(b Board, ids []string) (fixed, remaining []wire.PlanConflict) {
	fixed, after := resolve(b, ids)
	return fixed, Conflicts(after)
}

func resolve(b Board, ids []string) ([]wire.PlanConflict, Board) {
	g, fixed := b.graph(), []wire.PlanConflict{}
	chosen := func(c conflict) bool { return len(ids) == 0 || slices.Contains(ids, c.ID) }
	late := slices.DeleteFunc(g.lateCards(), func(l lateCard) bool { return !chosen(l.conflict) })
	found := slices.Concat(g.missingCapabilities(), g.exceededCapacities(), g.unassignedDependencies(), g.contendedResources())
	found = slices.DeleteFunc(found, func(c conflict) bool { return !chosen(c) })
	found = found[:min(len(found), maxConflicts)]
	for _, c := range append(found, mendable(late[:min(len(late), maxConflicts-len(found))])...) {
		c.Fix, c.Changes = c.fix(g)
		c.Changes = append([]wire.Amendment{}, c.Changes...)
		fixed = append(fixed, c.PlanConflict)
	}
	return fixed, g.Board
}

func conflictOf(kind wire.ConflictType, key string, card Card, detail string) wire.PlanConflict {
	return wire.PlanConflict{ID: string(kind) + ":" + key, Type: kind, TaskID: card.ID, Agent: card.Holder(), Detail: detail}
}

// movable reports whether a fix may take a card from its assignee.
func (c Card) movable() bool { return c.Runner == "" && c.State != wire.StateReview }

const fixedAlready = "an earlier fix settles this too"

func (g *graph) missingCapabilities() (found []conflict) {
	for i, card := range g.Cards {
		if len(card.Capabilities) == 0 || card.Assignee == "" || card.State == wire.StateReview {
			continue
		}
		agent := g.agent(card.Assignee)
		if agent == nil {
			continue
		}
		if lacks := board.Lacking(agent.Capabilities, card.Capabilities); len(lacks) > 0 {
			detail := fmt.Sprintf("%s needs %s, which %s lacks", card.ref(), listed(lacks), agent.Name)
			found = append(found, conflict{conflictOf(wire.CapabilityMissing, card.ID, card, detail), func(g *graph) (string, []wire.Amendment) {
				if !card.movable() {
					return "it is running; stop it, or let it finish", nil
				}
				return g.offer([]int{i})
			}})
		}
	}
	return found
}

func (g *graph) exceededCapacities() (found []conflict) {
	for _, agent := range slices.Concat(g.Agents, g.Others) {
		if !exceeds(agent.Load, agent.Capacity) {
			continue
		}
		cards := g.byPriority(func(c Card) bool { return c.Holder() == agent.Name })
		if len(cards) == 0 {
			continue
		}
		excess := agent.Load - agent.Capacity
		detail := fmt.Sprintf("%s has a load of %s and a capacity of %s: an excess of %s", agent.Name, amount(agent.Load), amount(agent.Capacity), amount(excess))
		c := conflictOf(wire.CapacityExceeded, agent.Name, g.Cards[append(g.surplus(agent), cards...)[0]], detail)
		c.Excess = excess
		found = append(found, conflict{c, func(g *graph) (string, []wire.Amendment) {
			now := *g.agent(agent.Name)
			switch surplus := g.surplus(now); {
			case len(surplus) > 0:
				return g.offer(surplus)
			case exceeds(now.Load, now.Capacity):
				return "its cards here are running or in review; let them finish, or raise its capacity", nil
			}
			return fixedAlready, nil
		}})
	}
	return found
}

// surplus returns the cards that an agent has no room for, once it has kept the first by priority and what those need.
func (g *graph) surplus(agent Agent) (cards []int) {
	own := func(c Card) bool { return c.Assignee == agent.Name && c.movable() }
	movable := g.withNeeds(g.byPriority(own), func(need int) bool { return own(g.Cards[need]) })
	for _, i := range movable {
		agent.Load -= g.Cards[i].Effort
	}
	for _, i := range movable {
		if effort := g.Cards[i].Effort; agent.fits(effort) {
			agent.Load += effort
		} else {
			cards = append(cards, i)
		}
	}
	return cards
}

func (g *graph) unassignedDependencies() (found []conflict) {
	for i, card := range g.Cards {
		loose := func(g *graph) []int {
			return slices.DeleteFunc(slices.Clone(g.needs[i]), func(need int) bool { return !g.Cards[need].open() })
		}
		if card.Assignee == "" || !card.movable() || len(loose(g)) == 0 {
			continue
		}
		detail := fmt.Sprintf("%s has %s, which waits for %s, which nobody has", card.Assignee, card.ref(), g.refs(loose(g)))
		found = append(found, conflict{conflictOf(wire.DependencyUnassigned, card.ID, card, detail), func(g *graph) (string, []wire.Amendment) {
			if len(loose(g)) == 0 {
				return fixedAlready, nil
			}
			return g.offer(loose(g))
		}})
	}
	return found
}

// offer takes cards from whoever has them, and allocates them afresh with the loose cards that they need.
func (g *graph) offer(cards []int) (string, []wire.Amendment) {
	was := map[int]string{}
	for _, i := range cards {
		was[i] = g.Cards[i].Assignee
		g.assign(i, "")
	}
	var words []string
	var changes []wire.Amendment
	for _, d := range g.balanced(g.withNeeds(cards, func(need int) bool { return g.Cards[need].open() })) {
		card := g.Cards[d.card]
		switch from := was[d.card]; {
		case card.Assignee != "":
			words = append(words, fmt.Sprintf("give %s to %s", card.ref(), card.Assignee))
		case from != "":
			words = append(words, fmt.Sprintf("take %s from %s (%s)", card.ref(), from, d.reason))
		default:
			words = append(words, fmt.Sprintf("find someone for %s (%s)", card.ref(), d.reason))
		}
		if card.Assignee != was[d.card] {
			changes = append(changes, wire.Amendment{TaskID: card.ID, Assignee: &card.Assignee})
		}
	}
	return listed(words), changes
}
