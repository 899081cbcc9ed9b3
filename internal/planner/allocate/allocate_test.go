package allocate_test

import (
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/planboard-dev/planboard/internal/planner/allocate"
	"github.com/planboard-dev/planboard/wire"
)

func init() { _ = flag.Set("rapid.seed", "20270131") }

type (
	agent = allocate.Agent
	card  = allocate.Card
)

func team(capacities ...float64) (agents []agent) {
	for i, capacity := range capacities {
		agents = append(agents, agent{Name: string(rune('A' + i)), Capacity: capacity})
	}
	return agents
}

func efforts(all ...float64) (cards []card) {
	for _, effort := range all {
		cards = append(cards, card{Effort: effort})
	}
	return cards
}

func words(all ...string) []string { return all }

// boardOf numbers cards from 1, with their numbers as their ids, and gives agents their loads.
func boardOf(agents []agent, cards []card) allocate.Board {
	b := allocate.Board{Agents: slices.Clone(agents), Cards: slices.Clone(cards), Today: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC), EffortPerDay: 1}
	for i := range b.Cards {
		c := &b.Cards[i]
		c.ID, c.Number, c.Place, c.Waits = strconv.Itoa(i+1), i+1, i, max(c.Waits, len(c.Deps))
	}
	for a := range b.Agents {
		b.Agents[a].Slots = max(1, b.Agents[a].Slots)
		for _, c := range cards {
			if c.Holder() == b.Agents[a].Name {
				b.Agents[a].Load += c.Effort
			}
		}
	}
	return b
}

// owners returns who is given each card, with - for nobody.
func owners(b allocate.Board, result wire.Allocation) string {
	names := slices.Repeat(words("-"), len(b.Cards))
	for _, a := range result.Assignments {
		names[a.Number-1] = a.Agent
	}
	return strings.Join(names, "")
}

func TestTheWorkedExamples(t *testing.T) {
	skilled := []agent{{Name: "X", Capacity: 4, Capabilities: words("Go", "sql")}, {Name: "Y", Capacity: 2, Capabilities: words("go")}}
	rare := []card{{Effort: 2, Capabilities: words("go")}, {Effort: 4, Capabilities: words("SQL")}}
	for _, c := range []struct {
		name       string
		strategy   wire.Strategy
		agents     []agent
		cards      []card
		want, left string
	}{
		{"auction", wire.Auction, team(8, 12, 6), efforts(3, 3, 3, 3), "ABCB", ""},
		{"greedy", wire.Greedy, team(10, 15, 8), efforts(2, 2, 2, 2, 2, 2, 2, 2, 2, 2), "BBBABACBAC", ""},
		{"a tied auction", wire.Auction, team(10, 10), efforts(2, 2, 2, 2), "ABAB", ""},
		{"a rare skill", wire.Balanced, skilled, rare, "YX", ""},
		{"a rare skill, greedily", wire.Greedy, skilled, rare, "X-", "no agent with SQL has room for its effort of 4; the most is X, with 2 free of 4"},
		{"a prerequisite", wire.Balanced, team(2), []card{{Effort: 2, Priority: 9, Deps: words("2")}, {Effort: 2}}, "-A", "no agent has room"},
		{"a stranded prerequisite", wire.Balanced, team(2), []card{{Effort: 1, Deps: words("2")}, {Effort: 3}}, "--", "it waits for #2"},
		{"fractions", wire.Balanced, team(0.3), efforts(0.1, 0.2), "AA", ""},
		{"fractions, by auction", wire.Auction, team(0.3), efforts(0.1, 0.2), "AA", ""},
		{"no room", wire.Auction, team(0), efforts(1), "-", "with 0 free of 0"},
		{"no room, and no effort", wire.Balanced, team(0), efforts(0), "-", "with 0 free of 0"},
		{"no effort", wire.Greedy, team(1), efforts(1, 0), "AA", ""},
		{"no agents", wire.Balanced, nil, efforts(1), "-", "there are no agents"},
		{"an unknown skill", wire.Balanced, skilled, []card{{Capabilities: words("go", "rust")}}, "-", "no agent has the capability rust"},
		{"a tight fit", wire.Balanced, team(6, 6), efforts(3, 3, 2, 2, 2), "BBAAA", ""},
		{"an even load", wire.Balanced, team(10, 10), efforts(1, 1, 1, 3), "AAAB", ""},
		{"a running card", wire.Balanced, team(2, 1), []card{{Effort: 2, Runner: "A"}, {Effort: 1}}, "-B", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := boardOf(c.agents, c.cards)
			result := allocate.Allocate(b, c.strategy, "")
			if got := owners(b, result); got != c.want || !strings.Contains(fmt.Sprint(result.Unassigned), c.left) {
				t.Fatalf("got %s, leaving %v; want %s, because %s", got, result.Unassigned, c.want, c.left)
			}
		})
	}
}

func anyBoard(t *rapid.T) allocate.Board {
	skills := rapid.SliceOfNDistinct(rapid.SampledFrom(words("go", "sql", "css")), 0, 2, rapid.ID)
	agents := team(rapid.SliceOfN(rapid.SampledFrom([]float64{0, 2, 3, 5, 6}), 0, 3).Draw(t, "capacities")...)
	for a := range agents {
		agents[a].Capabilities = skills.Draw(t, "has")
	}
	cards := efforts(rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, 2, 3}), 0, 7).Draw(t, "efforts")...)
	for i := range cards {
		cards[i].Capabilities, cards[i].Priority = skills.Draw(t, "needs"), rapid.IntRange(0, 2).Draw(t, "priority")
		if first := rapid.IntRange(-i, i).Draw(t, "dep"); first > 0 {
			cards[i].Deps = words(strconv.Itoa(first))
		}
	}
	return boardOf(agents, cards)
}

func canTake(a agent, c card) bool {
	return a.Capacity > 0 && a.Load+c.Effort <= a.Capacity && !slices.ContainsFunc(c.Capabilities, func(s string) bool { return !slices.Contains(a.Capabilities, s) })
}

// canPlace tries every way to give out some cards.
func canPlace(agents []agent, cards []card) bool {
	if len(cards) == 0 {
		return true
	}
	for a := range agents {
		next := slices.Clone(agents)
		if next[a].Load += cards[0].Effort; canTake(agents[a], cards[0]) && canPlace(next, cards[1:]) {
			return true
		}
	}
	return false
}

func TestNoStrategyOverloadsAnAgentAndEachGivesItsReasons(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := anyBoard(t)
		for _, strategy := range wire.Strategies {
			result, agents := allocate.Allocate(b, strategy, ""), slices.Clone(b.Agents)
			for _, a := range result.Assignments {
				to, c := &agents[a.Agent[0]-'A'], b.Cards[a.Number-1]
				if !canTake(*to, c) || a.Reason == "" {
					t.Fatalf("%s gives %+v to %+v: %q", strategy, c, *to, a.Reason)
				}
				to.Load += c.Effort
			}
			if len(result.Assignments)+len(result.Unassigned) != len(b.Cards) || !reflect.DeepEqual(result, allocate.Allocate(b, strategy, "")) {
				t.Fatalf("%s loses a card, or does not repeat itself: %+v", strategy, result)
			}
		}
	})
}

func TestBalancedPlacesAllThatFitsByPriorityWithWhatItNeeds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := anyBoard(t)
		var want []card
		for _, c := range slices.SortedStableFunc(slices.Values(b.Cards), func(a, b card) int { return b.Priority - a.Priority }) {
			with := slices.Clone(want)
			for more := true; more && !slices.ContainsFunc(with, func(other card) bool { return other.ID == c.ID }); {
				if with, more = append(with, c), len(c.Deps) > 0; more {
					c = b.Cards[c.Deps[0][0]-'1']
				}
			}
			if canPlace(b.Agents, with) {
				want = with
			}
		}
		got := owners(b, allocate.Allocate(b, wire.Balanced, ""))
		if len(want) != len(got)-strings.Count(got, "-") || slices.ContainsFunc(want, func(c card) bool { return got[c.Number-1] == '-' }) {
			t.Fatalf("got %s, where these fit: %+v", got, want)
		}
	})
}
