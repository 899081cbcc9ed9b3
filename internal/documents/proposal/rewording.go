package proposal

import (
	"slices"
	"strings"
	"unicode"
)

// rewordingReach is how far among the unmatched cards a rewording is looked for, which keeps Match linear.
const rewordingReach = 25

// byRewording pairs cards by the similarity of their titles. A card with a name is never guessed at, so giving a line
// a new one is the way to say that it is new.
func (m *matching) byRewording(g group) {
	g.now = slices.DeleteFunc(slices.Clone(g.now), func(n int) bool { return m.now[n].Name != "" })
	wordsLeft := make([][]string, len(g.earlier))
	for i, e := range g.earlier {
		wordsLeft[i] = words(m.earlier[e].Title)
	}
	var offers []offer
	around := 0
	for _, n := range g.now {
		own, best := words(m.now[n].Title), 0.0
		from, to := max(0, around-rewordingReach), min(len(g.earlier), around+rewordingReach)
		for i := from; i < to; i++ {
			score := similarity(own, wordsLeft[i])
			if score > 0 {
				offers = append(offers, offer{n, g.earlier[i], score})
			}
			if score > best {
				around, best = i, score
			}
		}
	}
	m.takeClearBest(offers)
}

// Reworded reports whether one title could be a rewording of another.
func Reworded(a, b string) bool { return similarity(words(a), words(b)) > 0 }

// Overlap is the share of their words that two texts have in common.
func Overlap(a, b string) float64 {
	x, y := words(a), words(b)
	return 2 * float64(len(x)-len(missing(x, y))) / float64(max(1, len(x)+len(y)))
}

// words returns a title's words, sorted, each once.
func words(title string) []string {
	all := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.Sort(all)
	return slices.Compact(all)
}

// similarity is the share of words that two titles have in common, if one could be a rewording of the other:
// words were only added, or only dropped, or a slip was mended, or nearly all are the same. Otherwise it is 0.
func similarity(a, b []string) float64 {
	onlyA, onlyB := missing(a, b), missing(b, a)
	shared := len(a) - len(onlyA)
	if len(onlyA) == 1 && len(onlyB) == 1 && slip(onlyA[0], onlyB[0]) {
		return 1
	}
	share := 2 * float64(shared) / float64(max(1, len(a)+len(b)))
	if len(onlyA) == 0 || len(onlyB) == 0 || share > 0.85 {
		return share
	}
	return 0
}

func missing(words, from []string) (absent []string) {
	for _, word := range words {
		if _, found := slices.BinarySearch(from, word); !found {
			absent = append(absent, word)
		}
	}
	return absent
}

// slip reports whether two words differ by one letter left out, or by two that are swapped.
func slip(a, b string) bool {
	if max(len(a), len(b)) < 4 || strings.ContainsAny(a+b, "0123456789") {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a)+len(b) == 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
