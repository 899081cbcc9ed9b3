// Package mention finds the people whom a text names with an @.
package mention

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxMentions = 50 // signs of @ that are read in one text

// Mention is an @name in a text. Name is its index among the names.
type Mention struct{ Name, Start, End int }

// Find returns each @ that is followed by one of names, in any case: whole, without its spaces, or by a
// first word that no other name has.
func Find(text string, names []string) (found []Mention) {
	for from, signs := 0, 0; signs < maxMentions; signs++ {
		i := strings.IndexByte(text[from:], '@')
		if i < 0 {
			break
		}
		start := from + i
		from = start + 1
		if before, _ := utf8.DecodeLastRuneInString(text[:start]); inName(before) {
			continue // an email address
		}
		if name, size := nameAt(text[from:], names); size > 0 {
			found = append(found, Mention{name, start, from + size})
		}
	}
	return found
}

// inName leaves out the scripts that put no space between a name and the next word.
func inName(r rune) bool {
	return r == '_' || r == '-' || (unicode.IsLetter(r) || unicode.IsDigit(r)) && !Unspaced(r)
}

// Unspaced reports whether a character is of Chinese, Japanese or Korean, in which one or two make a word.
func Unspaced(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

func nameAt(text string, names []string) (name, size int) {
	starts := func(form string) bool {
		if form == "" || len(form) > len(text) || !strings.EqualFold(text[:len(form)], form) {
			return false
		}
		next, _ := utf8.DecodeRuneInString(text[len(form):])
		return !inName(next)
	}
	var byFirstWord []Mention
	for i, whole := range names {
		for _, form := range []string{whole, strings.ReplaceAll(whole, " ", "")} {
			if len(form) > size && starts(form) {
				name, size = i, len(form)
			}
		}
		if first, _, _ := strings.Cut(whole, " "); starts(first) {
			byFirstWord = append(byFirstWord, Mention{Name: i, End: len(first)})
		}
	}
	if size == 0 && len(byFirstWord) == 1 {
		return byFirstWord[0].Name, byFirstWord[0].End
	}
	return name, size
}
