// Package mention finds the people whom a text names with an @.
package mention

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/planboard-dev/planboard/internal/text/naming"
)

const (
	maxMentions  = 50  // signs of @ that are read in one text
	maxNameBytes = 800 // that are read after each
)

// Mention is an @name in a text. Name is its index among the names.
type Mention struct{ Name, Start, End int }

// Find returns each @ that is followed by what stands for just one of names, by the rules of package naming.
func Find(text string, names []string) (found []Mention) {
	if !strings.Contains(text, "@") {
		return nil
	}
	known := naming.NewIndex(names)
	for start := range signs(text) {
		if name, size := nameAt(known, text[start+1:]); size > 0 {
			found = append(found, Mention{name, start, start + 1 + size})
		}
	}
	return found
}

// Strangers returns the word after each @ that Find passes over.
func Strangers(text string, names []string) (words []string) {
	if !strings.Contains(text, "@") {
		return nil
	}
	known := naming.NewIndex(names)
	for start := range signs(text) {
		rest := text[start+1:]
		if _, size := nameAt(known, rest); size > 0 {
			continue
		}
		word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool { return inName(r) || Unspaced(r) }))]
		if word != "" && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// signs yields the place of each @ that is not in an email address.
func signs(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		from := 0
		for range maxMentions {
			i := strings.IndexByte(text[from:], '@')
			if i < 0 {
				return
			}
			before, _ := utf8.DecodeLastRuneInString(text[:from+i])
			if !inName(before) && !yield(from+i) {
				return
			}
			from += i + 1
		}
	}
}

// inName leaves out the scripts that put no space between a name and the next word.
func inName(r rune) bool {
	return r == '_' || r == '-' || unicode.Is(unicode.Mn, r) || (unicode.IsLetter(r) || unicode.IsDigit(r)) && !Unspaced(r)
}

// Unspaced reports whether a character is of Chinese, Japanese or Korean, in which one or two make a word.
func Unspaced(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// nameAt returns the name that the longest start of a text stands for, and the size of that start.
func nameAt(known naming.Index, text string) (name, size int) {
	for i, last := range text {
		if i >= maxNameBytes || last == '\n' || i == 0 && unicode.IsSpace(last) {
			break
		}
		_, width := utf8.DecodeRuneInString(text[i:])
		typed := text[:i+width]
		if next, _ := utf8.DecodeRuneInString(text[len(typed):]); unicode.IsSpace(last) || inName(next) {
			continue
		}
		if !known.Begins(typed) {
			break
		}
		if found := known.Match(typed); len(found) == 1 {
			name, size = found[0], len(typed)
		}
	}
	return name, size
}
