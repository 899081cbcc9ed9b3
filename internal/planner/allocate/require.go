package allocate

import "slices"

// requireReposAndModels turns each repository that a runner lacks into the capability repo:NAME, which everyone else has,
// and each model likewise. An agent would never claim such a card, and this way every rule and every reason knows it.
func (g *graph) requireReposAndModels() {
	g.require("repo:", func(c *Card) *string { return &c.Repo }, func(a Agent, repo string) bool {
		return a.Repos != nil && !slices.Contains(a.Repos, repo)
	})
	g.require("model:", func(c *Card) *string { return &c.Model }, func(a Agent, model string) bool {
		return a.Program && !slices.Contains(a.Models, model)
	})
}

// require moves a field of each card into its capabilities, if some agent lacks what it names.
func (g *graph) require(prefix string, field func(*Card) *string, lacks func(Agent, string) bool) {
	required := map[string]bool{}
	for i := range g.Cards {
		card := &g.Cards[i]
		name := *field(card)
		if _, seen := required[name]; !seen && name != "" {
			required[name] = g.grant(prefix+name, func(a Agent) bool { return lacks(a, name) })
		}
		if required[name] {
			card.Capabilities, *field(card) = append(slices.Clip(card.Capabilities), prefix+name), ""
		}
	}
}

// grant gives a capability to those who do not lack it, unless that is all of them. It reports whether it did.
func (g *graph) grant(capability string, lacks func(Agent) bool) bool {
	if !slices.ContainsFunc(g.Agents, lacks) && !slices.ContainsFunc(g.Others, lacks) {
		return false
	}
	for _, agents := range [][]Agent{g.Agents, g.Others} {
		for i, agent := range agents {
			if !lacks(agent) {
				agents[i].Capabilities = append(slices.Clip(agent.Capabilities), capability)
			}
		}
	}
	return true
}
