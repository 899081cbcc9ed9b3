// Package branchname says what a card's branch is called, for the runner that makes it and the server that finds it.
package branchname

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/planboard-dev/planboard/wire"
)

// Prefix starts the name of every card's branch.
const Prefix = "planboard/"

// maxSlugBytes bounds the part of a name that comes from the title.
const maxSlugBytes = 48

var notInName = regexp.MustCompile(`[^0-9A-Za-z]`)

// Ending tells apart the cards of several plans, whose numbers repeat. Work that starts afresh gets a new one, so
// that no push needs force and the discarded work stays.
func Ending(task wire.Task) string {
	id := notInName.ReplaceAllString(task.ID, "")
	ending := id[max(len(id)-8, 0):]
	if task.FreshFrom > 0 {
		ending += fmt.Sprintf("-%d", task.FreshFrom)
	}
	return ending
}

// New names the branch of a card that has none. It keeps that name if the title changes.
func New(task wire.Task) string {
	slug := ""
	for _, word := range strings.FieldsFunc(strings.ToLower(task.Title), isNotInWord) {
		if len(slug)+len(word) > maxSlugBytes && slug != "" {
			break
		}
		slug += strings.ToValidUTF8(word[:min(len(word), maxSlugBytes)], "") + "-"
	}
	return fmt.Sprintf("%s%d-%s%s", Prefix, task.Number, slug, Ending(task))
}

func isNotInWord(c rune) bool { return !unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark) }

// Pattern matches every branch that a card may have, and some of other plans' cards.
func Pattern(task wire.Task) string { return fmt.Sprintf("%s%d-*", Prefix, task.Number) }

// IsOf reports whether a branch was named for the card, under any title or none.
func IsOf(task wire.Task, branch string) bool {
	return Number(branch) == task.Number && strings.HasSuffix(branch, "-"+Ending(task))
}

// Number returns that of the card which a branch may have been named for, or 0.
func Number(branch string) int {
	rest, isCards := strings.CutPrefix(branch, Prefix)
	digits, _, _ := strings.Cut(rest, "-")
	number, err := strconv.ParseInt(digits, 10, 32)
	if !isCards || err != nil {
		return 0
	}
	return int(number)
}
