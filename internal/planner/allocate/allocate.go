package allocate

import (
	"fmt"
	"slices"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/wire"
)

// nobody is in place of an agent's index.
const nobody = -1

// Allocate gives out the cards that nobody has: all, or the subtasks of one. The strategy must be a known one.
func Allocate(b Board, strategy wire.Strategy, parentID string) wire.Allocation {
	g := b.graph()
	out := wire.Allocation{Strategy: strategy, Assignments: []wire.Assignment{}, Unassigned: []wire.LeftOut{}}
	cards := g.byPriority(func(c Card) bool { return c.open() && (parentID == "" || c.ParentID == parentID) })
	decide := map[wire.Strategy]func([]int) []decision{wire.Balanced: g.balanced, wire.Greedy: g.greedy, wire.Auction: g.auction}[strategy]
	for _, d := range decide(cards) {
		if card := g.Cards[d.card]; card.Assignee == "" {
			out.Unassigned = append(out.Unassigned, wire.LeftOut{TaskName: card.name(), Reason: d.reason})
		} else {
			out.Assignments = append(out.Assignments, wire.Assignment{TaskName: card.name(), Agent: card.Assignee, Reason: d.reason})
		}
	}
	out.Conflicts = Conflicts(g.Board)
	return out
}

// decision is why a card has the assignee that a strategy gave it, or none.
type decision struct {
	card   int
	reason string
}

func (g *graph) greedy(cards []int) []decision {
	return g.toHighest(cards, Agent.free, func(a Agent) string {
		return fmt.Sprintf("%s has the most free capacity, %s", a.Name, amount(a.free()))
	})
}

func (g *graph) auction(cards []int) []decision {
	bid := func(a Agent) float64 { return a.free() / a.Capacity }
	return g.toHighest(cards, bid, func(a Agent) string {
		return fmt.Sprintf("%s bid the most, with %.0f%% of its capacity free", a.Name, 100*bid(a))
	})
}

// toHighest gives each card in turn to the agent that scores highest, of those that can take it.
func (g *graph) toHighest(cards []int, score func(Agent) float64, why func(Agent) string) (decisions []decision) {
	for _, i := range cards {
		best := nobody
		for _, a := range g.able[i] {
			if agent := g.Agents[a]; agent.fits(g.Cards[i].Effort) && (best == nobody || exceeds(score(agent), score(g.Agents[best]))) {
				best = a
			}
		}
		if best == nobody {
			decisions = append(decisions, decision{i, g.whyNobody(i)})
			continue
		}
		decisions = append(decisions, decision{i, g.whyHad(i, g.Agents[best], why)})
		g.assign(i, g.Agents[best].Name)
	}
	return decisions
}

func (g *graph) whyHad(i int, agent Agent, otherwise func(Agent) string) string {
	if len(g.able[i]) == 1 && len(g.Cards[i].Capabilities) > 0 {
		return fmt.Sprintf("only %s has %s", agent.Name, listed(g.Cards[i].Capabilities))
	}
	return otherwise(agent)
}

// whyNobody says why no agent can take a card as things stand.
func (g *graph) whyNobody(i int) string {
	card := g.Cards[i]
	if len(g.able[i]) == 0 {
		return g.whyNobodyIsAble(card)
	}
	roomiest, who := g.Agents[g.able[i][0]], "no agent"
	for _, a := range g.able[i] {
		if g.Agents[a].free() > roomiest.free() {
			roomiest = g.Agents[a]
		}
	}
	if len(card.Capabilities) > 0 {
		who += " with " + listed(card.Capabilities)
	}
	return fmt.Sprintf("%s has room for its effort of %s; the most is %s, with %s free of %s",
		who, amount(card.Effort), roomiest.Name, amount(max(0, roomiest.free())), amount(roomiest.Capacity))
}

func (g *graph) whyNobodyIsAble(card Card) string {
	if len(g.Agents) == 0 {
		return "there are no agents to give it to; add one to the team"
	}
	isAble := func(a Agent) bool { return len(board.Lacking(a.Capabilities, card.Capabilities)) == 0 }
	if card.ForPeople && slices.ContainsFunc(g.Agents, isAble) {
		return "agents take only this plan's labelled cards, and no person on the team can do it; label it, or assign it"
	}
	unknown := slices.Clone(card.Capabilities)
	for _, agent := range g.Agents {
		unknown = board.Lacking(agent.Capabilities, unknown)
	}
	if len(unknown) > 0 {
		return "no agent has the capability " + listed(unknown)
	}
	return "no one agent has all of " + listed(card.Capabilities)
}
