// Package merge unites sets of cards that were proposed apart. It joins duplicates, maps their dependencies,
// and leaves out whatever the sets disagree on, saying so.
package merge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

const maxCycles = 100

// Set is one author's cards. Each has its own key.
type Set struct {
	Author string
	Cards  []proposal.Card
}

// Union is every set's cards, each once.
type Union struct {
	authors        []string
	cards          []*card
	byKey          map[string]*card
	joined         int
	contradictions []wire.Contradiction
}

type card struct {
	wire.ProposedTask
	done bool
	// These say who proposed each owner, parent and dependency, in the order that they came.
	owners, parents, needs []claim
	// checks and paths reach only the merged document, where a person sees them.
	checks []claim
	paths  []string
}

type claim struct {
	value, author string
	set           int
}

func claimed(claims []claim, c claim) []claim {
	if c.value == "" || slices.ContainsFunc(claims, func(other claim) bool { return other.value == c.value }) {
		return claims
	}
	return append(claims, c)
}

// Unite merges sets of cards. Where they disagree, the earlier set's word stands, unless it is on an owner.
func Unite(sets []Set) (Union, error) {
	u := Union{byKey: map[string]*card{}, contradictions: []wire.Contradiction{}}
	known, links := map[string]*card{}, 0
	for n, identities := range identify(sets) {
		set, keys := sets[n], map[string]string{}
		for i, c := range set.Cards {
			if known[identities[i]] == nil {
				fresh := &card{ProposedTask: wire.ProposedTask{Key: fmt.Sprint("T", len(u.cards)+1), Title: c.Title.Value}, done: true}
				known[identities[i]], u.byKey[fresh.Key], u.cards = fresh, fresh, append(u.cards, fresh)
			} else {
				u.joined++
			}
			keys[c.Key], links = known[identities[i]].Key, links+len(c.Deps.Value)
		}
		if len(u.cards) > board.MaxBatch || links > board.MaxBatchDeps {
			return Union{}, fault.Invalid("docs", "too_many", "make over %d cards or %d dependencies together; merge fewer", board.MaxBatch, board.MaxBatchDeps)
		}
		for i, c := range set.Cards {
			known[identities[i]].join(c, keys, claim{author: set.Author, set: n})
		}
		u.authors = append(u.authors, set.Author)
	}
	u.settleOwners()
	u.settleParents()
	u.settleChecks()
	return u, u.breakCycles()
}

// identify returns what makes each card the same as another: its title's words, or for a title that some set
// has twice, those under its parent's.
func identify(sets []Set) (identities [][]string) {
	repeated := map[string]bool{}
	for _, set := range sets {
		seen := map[string]bool{}
		for _, c := range set.Cards {
			title := gist(c.Title.Value)
			repeated[title], seen[title] = repeated[title] || seen[title], true
		}
	}
	for _, set := range sets {
		var own []string
		times := map[string]int{}
		for _, id := range proposal.Identities(set.Cards) {
			name := gist(id.Title)
			if repeated[name] {
				name += "\n" + gist(id.Parent)
			}
			times[name]++
			own = append(own, fmt.Sprint(name, "\n", times[name]))
		}
		identities = append(identities, own)
	}
	return identities
}

// gist is a title without its case, its punctuation and its articles.
func gist(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) && r != '#' })
	last := len(words) - 1
	var kept []string
	for i, word := range words {
		if i == last || word != "a" && word != "an" && word != "the" { // "plan A" keeps its letter
			kept = append(kept, word)
		}
	}
	return cmp.Or(strings.Join(kept, " "), title)
}

// join adds what one set says of a card. Of two estimates it keeps the more careful.
func (c *card) join(from proposal.Card, keys map[string]string, by claim) {
	if text := strings.TrimSpace(from.Description.Value); !strings.Contains(c.Description, text) {
		c.Description = strings.TrimSpace(c.Description + "\n\n" + text)
	}
	for _, label := range from.Labels.Value {
		if !slices.Contains(c.Labels, label) {
			c.Labels = append(c.Labels, label)
		}
	}
	c.Capabilities = append(c.Capabilities, board.Lacking(c.Capabilities, from.Capabilities.Value)...)
	if effort := from.Effort; effort.Given && (c.Effort == nil || effort.Value > *c.Effort) {
		c.Effort = &effort.Value
	}
	if priority := from.Priority.Value; c.Priority == 0 || priority > c.Priority && priority != 0 {
		c.Priority = priority
	}
	if due := from.Due.Value; c.Due == "" || due != "" && due < c.Due {
		c.Due = due
	}
	c.done = c.done && from.Done
	claimOf := func(value string) claim { return claim{value, by.author, by.set} }
	c.owners, c.parents = claimed(c.owners, claimOf(from.Assignee.Value)), claimed(c.parents, claimOf(keys[from.ParentID.Value]))
	c.checks = claimed(c.checks, claimOf(from.Check.Value))
	for _, path := range from.Paths.Value {
		if !slices.Contains(c.paths, path) {
			c.paths = append(c.paths, path)
		}
	}
	for _, dep := range from.Deps.Value {
		c.needs = claimed(c.needs, claimOf(cmp.Or(keys[dep], dep)))
	}
}

// Wire returns the union as callers get it.
func (u Union) Wire() wire.Merged {
	out := wire.Merged{Tasks: []wire.ProposedTask{}, Joined: u.joined, Contradictions: u.contradictions}
	for _, c := range u.cards {
		if !c.done {
			open := c.ProposedTask
			open.Deps = slices.DeleteFunc(slices.Clone(c.Deps), u.isDone)
			if u.isDone(open.Parent) {
				open.Parent = ""
			}
			out.Tasks = append(out.Tasks, open)
		}
	}
	return out
}

func (u Union) isDone(key string) bool { return u.byKey[key] != nil && u.byKey[key].done }
