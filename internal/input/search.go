package input

import (
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

const (
	maxSearchWords = 16
	maxSearchChars = 1000
)

// ReadSearch returns the number that a search names, as #12 does, or else its words.
func ReadSearch(q string) (number int, words []string, err error) {
	if err := CheckChars("q", q, maxSearchChars); err != nil {
		return 0, nil, err
	}
	q = strings.TrimSpace(q)
	if number, ok := ParseRef(q); ok && number > 0 && strings.HasPrefix(q, "#") {
		return number, nil, nil
	}
	if words = strings.Fields(q); len(words) > maxSearchWords {
		// The rest count as one phrase.
		words = append(words[:maxSearchWords-1], strings.Join(words[maxSearchWords-1:], " "))
	}
	return 0, words, nil
}

// ParseRef reads a task's number, with or without its #.
func ParseRef(s string) (number int, ok bool) {
	n, err := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(s), "#"), 10, 31)
	return int(n), err == nil
}

// ReadArchived says whether a list holds archived things, and whether it holds the others.
func ReadArchived(choice wire.Archived) (archived, live bool, err error) {
	if choice != "" {
		err = CheckChoice("archived", choice, wire.ArchivedChoices)
	}
	return choice == wire.ArchivedYes || choice == wire.ArchivedAny, choice != wire.ArchivedYes, err
}
