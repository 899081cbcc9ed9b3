package proposal

import (
	"slices"
	"strings"
	"unicode"
)

// Identity is what tells a card from the others of its source.
type Identity struct {
	Name   string `json:"name,omitempty"`
	Title  string `json:"title"`
	Parent string `json:"parent,omitempty"` // its title
}

// Identities returns each card's.
func Identities(cards []Card) []Identity {
	titles := make(map[string]string, len(cards))
	for _, card := range cards {
		titles[card.Key] = card.Title.Value
	}
	delete(titles, "")
	all := make([]Identity, len(cards))
	for i, card := range cards {
		all[i] = Identity{Name: card.Name, Title: card.Title.Value, Parent: titles[card.ParentID.Value]}
	}
	return all
}

// rewordingReach is how far among the unmatched cards a rewording is looked for, which keeps Match linear.
const rewordingReach = 25

// Match returns, for each card of a proposal, the index of the earlier card that it is, or -1. The surest
// evidence is used first. A title outranks a name, since tools renumber their tasks.
func Match(earlier, now []Identity) []int {
	matches, taken := slices.Repeat([]int{-1}, len(now)), make([]bool, len(earlier))
	for _, evidence := range []func(Identity) Identity{
		func(c Identity) Identity { return c },
		func(c Identity) Identity { return Identity{Title: fold(c.Title), Parent: fold(c.Parent)} },
		func(c Identity) Identity { return Identity{Title: fold(c.Title), Name: c.Name} },
		func(c Identity) Identity { return Identity{Title: fold(c.Title)} },
		func(c Identity) Identity { return Identity{Name: c.Name} },
	} {
		free := map[Identity][]int{}
		for e, card := range earlier {
			if key := evidence(card); !taken[e] && key != (Identity{}) {
				free[key] = append(free[key], e)
			}
		}
		for n, card := range now {
			if key := evidence(card); matches[n] < 0 && len(free[key]) > 0 {
				matches[n], free[key] = free[key][0], free[key][1:]
				taken[matches[n]] = true
			}
		}
	}
	matchRewordings(earlier, now, matches, taken)
	return matches
}

func fold(title string) string { return strings.Join(strings.Fields(strings.ToLower(title)), " ") }

// matchRewordings pairs what is left by similarity. A card with a name is never guessed at, so giving a line
// a new one is the way to say that it is new.
func matchRewordings(earlier, now []Identity, matches []int, taken []bool) {
	var left []int
	var wordsLeft [][]string
	for e, card := range earlier {
		if !taken[e] {
			left, wordsLeft = append(left, e), append(wordsLeft, words(card.Title))
		}
	}
	around := 0
	for n, card := range now {
		if matches[n] >= 0 || card.Name != "" {
			continue
		}
		own, best, bestScore := words(card.Title), -1, 0.0
		for l := max(0, around-rewordingReach); l < min(len(left), around+rewordingReach); l++ {
			if score := similarity(own, wordsLeft[l]); !taken[left[l]] && score > bestScore {
				best, bestScore = l, score
			}
		}
		if best >= 0 {
			matches[n], taken[left[best]], around = left[best], true, best
		}
	}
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
