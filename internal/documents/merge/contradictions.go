package merge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

func (u *Union) name(key string) string { return key + " " + say.Quote(u.byKey[key].Title) }

func (u *Union) contradict(kind string, keys []string, format string, args ...any) {
	u.contradictions = append(u.contradictions, wire.Contradiction{Type: kind, Keys: keys, Detail: fmt.Sprintf(format, args...)})
}

func whoSays(claims []claim) string {
	words := make([]string, len(claims))
	for i, c := range claims {
		words[i] = c.author + " says " + c.value
	}
	return strings.Join(words, ", and ")
}

func (u *Union) settleOwners() {
	for _, c := range u.cards {
		if len(c.owners) == 1 {
			c.Assignee = c.owners[0].value
		} else if len(c.owners) > 1 {
			u.contradict("two_owners", []string{c.Key}, "%s has more than one owner: %s. It is left with none", u.name(c.Key), whoSays(c.owners))
		}
	}
}

func (u *Union) settleChecks() {
	for _, c := range u.cards {
		if len(c.checks) > 1 {
			u.contradict("two_checks", []string{c.Key}, "%s has more than one check: %s. It is left with the first", u.name(c.Key), whoSays(c.checks))
		}
	}
}

func (u *Union) settleParents() {
	for _, c := range u.cards {
		if len(c.parents) == 0 {
			continue
		}
		above := c.parents[0].value
		for above != "" && above != c.Key {
			above = u.byKey[above].Parent
		}
		if above == c.Key {
			u.contradict("cycle", []string{c.Key, c.parents[0].value}, "%s would be a part of itself, since %s is its parent. It is left at the top", u.name(c.Key), whoSays(c.parents[:1]))
			continue
		}
		if c.Parent = c.parents[0].value; len(c.parents) > 1 {
			u.contradict("two_parents", []string{c.Key}, "%s has more than one parent: %s. It is left under %s", u.name(c.Key), whoSays(c.parents), c.Parent)
		}
	}
}

// breakCycles leaves out, of each cycle, the dependency that came from the latest set.
func (u *Union) breakCycles() error {
	graph, keys := board.Graph{}, make([]string, len(u.cards))
	for i, c := range u.cards {
		for _, need := range c.needs {
			c.Deps = append(c.Deps, need.value)
		}
		graph[c.Key], keys[i] = c.Deps, c.Key
	}
	for range maxCycles {
		loop := graph.Cycle(keys...)
		if loop == nil {
			return nil
		}
		var from *card
		var last claim
		for i, key := range loop[:len(loop)-1] {
			c := u.byKey[key]
			if need := c.needs[slices.IndexFunc(c.needs, func(n claim) bool { return n.value == loop[i+1] })]; from == nil || need.set >= last.set {
				from, last = c, need
			}
		}
		from.Deps = slices.DeleteFunc(from.Deps, func(dep string) bool { return dep == last.value })
		graph[from.Key] = from.Deps
		u.contradict("cycle", loop[:len(loop)-1], "%s says that %s waits for %s, which closes the cycle %s. That dependency is left out",
			last.author, u.name(from.Key), u.name(last.value), say.Cut(strings.Join(loop, " → "), board.MaxNoteChars))
	}
	return fault.Invalid("docs", "dependency_cycle", "make %d cycles or more together, so they are hardly the same plan; merge fewer", maxCycles)
}
