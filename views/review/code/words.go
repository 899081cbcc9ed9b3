package code

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/planboard-dev/planboard/wire"
)

const (
	// maxWordPairs bounds the comparing of two lines. Past it, all between their common start and end is marked.
	maxWordPairs = 40_000
	// lookAhead is how many added lines are tried, to find what a removed one has become.
	lookAhead = 8
	// minAlike is how much of two lines must be the same, for the one to be an edit of the other.
	minAlike = 0.5
)

// word is a piece of a line.
type word struct {
	text string
	kept bool
}

// wordsOf cuts a line into names, runs of spaces, and single characters.
func wordsOf(text string) (words []word) {
	for text != "" {
		size := max(len(text)-len(strings.TrimLeftFunc(text, inName)), len(text)-len(strings.TrimLeft(text, " \t")))
		if size == 0 {
			_, size = utf8.DecodeRuneInString(text)
		}
		words, text = append(words, word{text: text[:size]}), text[size:]
	}
	return words
}

// inName is false for the scripts that have no spaces, so that they are compared by the character.
func inName(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// markWords finds the added line that each removed one has become, and marks what differs between the two.
func markWords(b block, deadline time.Time) {
	added := b.new
	for _, removed := range b.old {
		if removed.Kind != wire.LineRemoved || len(added) == 0 || time.Now().After(deadline) {
			return
		}
		best, most := -1, minAlike
		var bestBefore, bestAfter []word
		for i, candidate := range added[:min(len(added), lookAhead)] {
			before, after := wordsOf(removed.Text), wordsOf(candidate.Text)
			keepCommon(before, after)
			if alike := similarity(before, after); alike > most {
				best, most, bestBefore, bestAfter = i, alike, before, after
			}
		}
		if best >= 0 {
			removed.mark(bestBefore)
			added[best].mark(bestAfter)
			added = added[best+1:]
		}
	}
}

// keepCommon notes the words of the longest sequence that both lines have.
func keepCommon(a, b []word) {
	for len(a) > 0 && len(b) > 0 && a[0].text == b[0].text {
		a[0].kept, b[0].kept = true, true
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1].text == b[len(b)-1].text {
		a[len(a)-1].kept, b[len(b)-1].kept = true, true
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a)*len(b) > maxWordPairs {
		return
	}
	// common[i][j] is how many words a[i:] and b[j:] share.
	common := make([][]uint16, len(a)+1)
	common[len(a)] = make([]uint16, len(b)+1)
	for i := range slices.Backward(a) {
		common[i] = make([]uint16, len(b)+1)
		for j := range slices.Backward(b) {
			common[i][j] = max(common[i+1][j], common[i][j+1])
			if a[i].text == b[j].text {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i].text == b[j].text:
			a[i].kept, b[j].kept = true, true
			i, j = i+1, j+1
		case common[i+1][j] >= common[i][j+1]:
			i++
		default:
			j++
		}
	}
}

// similarity is the share of two lines that was kept, spaces apart.
func similarity(a, b []word) float64 {
	kept, all := 0, 0
	for _, line := range [][]word{a, b} {
		for _, w := range line {
			size := len(strings.TrimSpace(w.text))
			if all += size; w.kept {
				kept += size
			}
		}
	}
	if all == 0 {
		return 1
	}
	return float64(kept) / float64(all)
}

// mark marks the words that were not kept, and a space between two of them.
func (l Line) mark(words []word) {
	at := 0
	for i, w := range words {
		between := w.text == " " && i > 0 && i+1 < len(words) && !words[i-1].kept && !words[i+1].kept
		for range len(w.text) {
			l.looks[at].changed = !w.kept || between
			at++
		}
	}
}
