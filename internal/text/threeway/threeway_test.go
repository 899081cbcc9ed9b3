package threeway

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, base, ours, theirs, want, overruled string }{
		{name: "a paragraph and a typo", base: "thw", ours: "thw\n\nmore", theirs: "the", want: "the\n\nmore"},
		{name: "neighbours", base: "a\nb", ours: "A\nb", theirs: "a\nB", want: "A\nB"},
		{name: "each end", base: "a", ours: "first\na", theirs: "a\nlast", want: "first\na\nlast"},
		{name: "one change twice", base: "a\nb\nc", ours: "A\nb\nc", theirs: "A\nb\nC", want: "A\nb\nC"},
		{name: "one change, and more", base: "thw", ours: "the\nmore", theirs: "the", want: "the\nmore"},
		{name: "line ends", base: "a\nb", ours: "a\nB", theirs: "a\r\nb", want: "a\nB"},
		{name: "lines like a diff's", base: "@@ -9,1\n-a\n+b", ours: "@@ -9,1\n-A\n+b", theirs: "@@ -9,1\n-a\n+B", want: "@@ -9,1\n-A\n+B"},
		{name: "one line", base: "a\nb\nc", ours: "x\nb\nC", theirs: "y\nb\nc", want: "x\nb\nC", overruled: "y\nb\nC"},
		{name: "one place", base: "a", ours: "a\nx", theirs: "a\ny", want: "a\nx", overruled: "a\ny"},
		{name: "no base", ours: "x", theirs: "y", want: "x", overruled: "y"},
		{name: "removed and changed", base: "a\nb", ours: "a", theirs: "a\nB", want: "a", overruled: "a\nB"},
	} {
		got, clash := Text(c.base, c.ours, c.theirs)
		var told, want Clash[string]
		if clash != nil {
			told = *clash
		}
		if c.overruled != "" {
			want = Clash[string]{Ours: c.ours, Theirs: c.theirs, Overruled: c.overruled}
		}
		if got != c.want || told != want {
			t.Errorf("%s: got %q and %q, want %q and %q", c.name, got, told, c.want, want)
		}
	}
}

func TestValue(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		base, ours, theirs, want int
		clashes                  bool
	}{{1, 1, 1, 1, false}, {1, 2, 1, 2, false}, {1, 1, 2, 2, false}, {1, 2, 2, 2, false}, {1, 2, 3, 2, true}} {
		got, clash := Value(c.base, c.ours, c.theirs)
		if got != c.want || c.clashes != (clash != nil) || c.clashes && *clash != (Clash[int]{2, 3, 3}) {
			t.Errorf("%+v: got %d and %v", c, got, clash)
		}
	}
}

// editAtRandom changes, removes and adds lines. Every line that it writes is new, or is blank.
func editAtRandom(random *rand.Rand, base []string, side string) (lines []string) {
	for i := range len(base) + 1 {
		switch random.IntN(16) {
		case 0:
			lines = append(lines, fmt.Sprint(side, " added ", i))
		case 1:
			lines = append(lines, "", fmt.Sprint(side, " added ", i))
		}
		if i == len(base) {
			break
		}
		switch random.IntN(16) {
		case 0:
		case 1:
			lines = append(lines, fmt.Sprint(side, " changed ", i))
		default:
			lines = append(lines, base[i])
		}
	}
	return lines
}

// checkKept fails unless merged has what a side added, once and in order, and lacks what it removed.
func checkKept(t *testing.T, seed uint64, base, side, merged []string) {
	t.Helper()
	added := slices.DeleteFunc(slices.Clone(side), func(line string) bool { return line == "" || slices.Contains(base, line) })
	kept := slices.DeleteFunc(slices.Clone(merged), func(line string) bool { return !slices.Contains(added, line) })
	if !slices.Equal(kept, added) {
		t.Fatalf("seed %d: %q was added, and the merge is %q", seed, added, merged)
	}
	for _, line := range base {
		if line != "" && !slices.Contains(side, line) && slices.Contains(merged, line) {
			t.Fatalf("seed %d: %q was removed, and the merge is %q", seed, line, merged)
		}
	}
}

func TestNoEditDisappearsWithoutBeingReported(t *testing.T) {
	t.Parallel()
	const seeds = 5000
	clashes := 0
	for seed := range uint64(seeds) {
		random := rand.New(rand.NewPCG(seed, 0))
		base := make([]string, random.IntN(14))
		for i := range base {
			if random.IntN(4) > 0 {
				base[i] = fmt.Sprint("line ", i)
			}
		}
		ours, theirs := editAtRandom(random, base, "we"), editAtRandom(random, base, "they")
		ourText, theirText := strings.Join(ours, "\n"), strings.Join(theirs, "\n")

		set := Set(base, ours, theirs)
		checkKept(t, seed, base, ours, set)
		checkKept(t, seed, base, theirs, set)

		text, clash := Text(strings.Join(base, "\n"), ourText, theirText)
		if clash != nil {
			clashes++
			if text != ourText || clash.Ours != ourText || clash.Theirs != theirText {
				t.Fatalf("seed %d: got %q and %q, want ours and both sides", seed, text, *clash)
			}
			checkKept(t, seed, base, theirs, splitLines(clash.Overruled))
			continue
		}
		merged := splitLines(text)
		checkKept(t, seed, base, ours, merged)
		checkKept(t, seed, base, theirs, merged)
		for _, line := range base {
			untouched := line != "" && slices.Contains(ours, line) && slices.Contains(theirs, line)
			if untouched && (!slices.Contains(merged, line) || !slices.Contains(set, line)) {
				t.Fatalf("seed %d: nobody removed %q, and the merges are %q and %q", seed, line, merged, set)
			}
		}
	}
	if clashes == 0 || clashes > seeds/2 {
		t.Errorf("%d of %d merges clashed, want some and fewer than half", clashes, seeds)
	}
}
