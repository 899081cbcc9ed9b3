package review

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Shown says which work a feature's page has on it, by card number: a commit or, for a card with none, its version after
// a v. The page's diffs never change while it is open, and a card is approved only as it is shown.
type Shown map[int]string

const versionMark = "v"

// ReadShown reads what String wrote.
func ReadShown(text string) Shown {
	shown := Shown{}
	for entry := range strings.SplitSeq(text, "_") {
		before, work, _ := strings.Cut(entry, ".")
		if number, err := strconv.Atoi(before); err == nil && work != "" {
			shown[number] = work
		}
	}
	return shown
}

func (s Shown) String() string {
	var entries []string
	for _, number := range slices.Sorted(maps.Keys(s)) {
		entries = append(entries, fmt.Sprint(number, ".", s[number]))
	}
	return strings.Join(entries, "_")
}

// Add notes a card's present work, unless some earlier work of it is shown.
func (s Shown) Add(card wire.FeatureCard) {
	if s[card.Task.Number] == "" || s.Has(card) {
		s[card.Task.Number] = workOf(card)
	}
}

func workOf(card wire.FeatureCard) string {
	if card.Commit == "" {
		return fmt.Sprint(versionMark, card.Task.Version)
	}
	return say.Commit(card.Commit)
}

// Commit returns the one that is shown of a card, or "".
func (s Shown) Commit(card wire.FeatureCard) string {
	if work := s[card.Task.Number]; !strings.HasPrefix(work, versionMark) {
		return work
	}
	return ""
}

// Has reports whether what is shown of a card is the change that it now has.
func (s Shown) Has(card wire.FeatureCard) bool {
	if commit := s.Commit(card); commit != "" {
		return board.IsSameChange(card.Task, commit)
	}
	return s[card.Task.Number] == workOf(card)
}

// seen is what approves a card that Has holds for.
func (s Shown) seen(card wire.FeatureCard) wire.SeenCard {
	seen := card.Seen()
	if commit := s.Commit(card); commit != "" {
		seen.Commit = commit
	}
	return seen
}

func (s Shown) without(number int) Shown {
	rest := maps.Clone(s)
	delete(rest, number)
	return rest
}

// SeenFormat is how a form holds a wire.SeenCard: its id, its commit and its version.
const SeenFormat = "%s %s %d"
