package allocate

import "slices"

// requireRepos turns each repository that a runner lacks into the capability repo:NAME, which everyone else
// has. A runner would never claim such a card, and this way every rule and every reason knows it.
func (g *graph) requireRepos() {
	required := map[string]bool{}
	for i, card := range g.Cards {
		if _, seen := required[card.Repo]; !seen && card.Repo != "" {
			required[card.Repo] = g.grantRepo(card.Repo)
		}
		if required[card.Repo] {
			g.Cards[i].Capabilities, g.Cards[i].Repo = append(slices.Clip(card.Capabilities), "repo:"+card.Repo), ""
		}
	}
}

// grantRepo gives a repository's capability to those who have it, unless all do. It reports whether it did.
func (g *graph) grantRepo(repo string) bool {
	lacks := func(a Agent) bool { return a.Repos != nil && !slices.Contains(a.Repos, repo) }
	if !slices.ContainsFunc(g.Agents, lacks) && !slices.ContainsFunc(g.Others, lacks) {
		return false
	}
	for _, agents := range [][]Agent{g.Agents, g.Others} {
		for i, agent := range agents {
			if !lacks(agent) {
				agents[i].Capabilities = append(slices.Clip(agent.Capabilities), "repo:"+repo)
			}
		}
	}
	return true
}
