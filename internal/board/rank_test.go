package board

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "20270131") }

func checkRising(t interface{ Fatalf(string, ...any) }, ranks []string) {
	for i := 1; i < len(ranks); i++ {
		if ranks[i-1] >= ranks[i] {
			t.Fatalf("rank %q follows %q", ranks[i], ranks[i-1])
		}
	}
}

func around(ranks []string, position int) (low, high string) {
	if position > 0 {
		low = ranks[position-1]
	}
	if position < len(ranks) {
		high = ranks[position]
	}
	return low, high
}

func TestRanksKeepTheOrderOfAnyDrops(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var ranks []string
		for range rapid.IntRange(1, 200).Draw(t, "drops") {
			position := rapid.IntRange(0, len(ranks)).Draw(t, "position")
			low, high := around(ranks, position)
			ranks = slices.Insert(ranks, position, SpreadRanks(low, high, rapid.IntRange(1, 3).Draw(t, "cards"))...)
		}
		checkRising(t, ranks)
	})
}

func TestRanksStayShortAtBothEndsOfAColumn(t *testing.T) {
	const cards = 250_000
	ranks := slices.Concat(SpreadRanks("", "a0", cards), []string{"a0"}, SpreadRanks("a0", "", cards))
	checkRising(t, ranks)
	if first, last := ranks[0], ranks[len(ranks)-1]; len(first) != 5 || len(last) != 5 {
		t.Fatalf("the ends are %q and %q, want 5 bytes each", first, last)
	}
}
