package search

import (
	"slices"
	"strings"
	"unicode"

	"github.com/planboard-dev/planboard/internal/text/mention"
)

// minSimilarity is the share of their keywords that two titles must have in common.
const minSimilarity = 0.5

// fillers are English words that say nothing of what a card is about.
var fillers = strings.Fields(`a an the and or but of to in on at by for from with as is are was be it its this that when after
	not no does do t s can cannot should we i my our add fix`)

// keywordsOf returns the stems of a folded title's words, sorted, each once. Where a script has no spaces, each two
// neighbouring characters are a word.
func keywordsOf(title string) (keywords []string) {
	isGap := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }
	for word := range strings.FieldsFuncSeq(title, isGap) {
		switch runes := []rune(word); {
		case len(runes) > 1 && slices.ContainsFunc(runes, mention.Unspaced):
			for i := range len(runes) - 1 {
				keywords = append(keywords, string(runes[i:i+2]))
			}
		case !slices.Contains(fillers, word):
			keywords = append(keywords, stem(word))
		}
	}
	slices.Sort(keywords)
	return slices.Compact(keywords)
}

// stem cuts an English ending off. What is left starts the word, so the index finds every form of it.
func stem(word string) string {
	const shortest = 3
	for _, ending := range []string{"ing", "ed", "es", "e", "s"} {
		if rest, found := strings.CutSuffix(word, ending); found && len(rest) >= shortest && !strings.HasSuffix(word, "ss") {
			return rest
		}
	}
	return word
}

// similarity is the share of their keywords that two titles have in common, or 0 if they are not alike. A title that is still
// being typed is like any that has all of its words. One shared word is enough only if neither has another.
func similarity(wanted, other []string) float64 {
	shared := 0
	for _, word := range wanted {
		if _, found := slices.BinarySearch(other, word); found {
			shared++
		}
	}
	share := 2 * float64(shared) / float64(len(wanted)+len(other))
	if share == 1 || shared > 1 && (share >= minSimilarity || shared == len(wanted)) {
		return share
	}
	return 0
}
