package allocate

import "github.com/planboard-dev/planboard/wire"

// Prospect says who could take a card.
type Prospect struct {
	// Able are the agents that could, without the people. Cards that are alike share the list.
	Able []string
	// Stuck says why nobody can, if that is known. A team that is not in the registry can do anything.
	Stuck string
}

// Prospects returns one for each of a board's cards.
func Prospects(b Board) []Prospect {
	g := b.graph()
	prospects, names := make([]Prospect, len(g.Cards)), map[*int][]string{}
	for i, card := range g.Cards {
		if able := g.able[i]; len(able) > 0 {
			if _, known := names[&able[0]]; !known {
				names[&able[0]] = g.programsAmong(able)
			}
			prospects[i].Able = names[&able[0]]
		}
		begun := card.Runner != "" || card.State == wire.StateActive || card.State == wire.StateReview
		special := len(b.Cards[i].Capabilities) > 0 || card.Model != ""
		switch assignee := g.agent(card.Assignee); {
		case begun:
		case card.Waits > len(g.needs[i]):
			prospects[i].Stuck = card.waitsForArchived()
		case assignee != nil && assignee.Unfit != nil:
			prospects[i].Stuck = assignee.Unfit.Detail
		case card.Assignee == "" && special && !card.ForPeople && len(g.Agents) > 0 && len(g.able[i]) == 0:
			prospects[i].Stuck = g.whyNobodyIsAble(card)
		}
	}
	return prospects
}

func (g *graph) programsAmong(agents []int) (names []string) {
	for _, a := range agents {
		if g.Agents[a].Program {
			names = append(names, g.Agents[a].Name)
		}
	}
	return names
}
