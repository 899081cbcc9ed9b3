// Package naming says when two names are the same, and whom a typed name stands for.
package naming

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/planboard-dev/planboard/wire"
)

// The names that the server gives out itself.
const (
	// Admin is that of the admin token, which the command line uses on the server's machine.
	Admin = "admin"
	// Server is who acts when nobody does.
	Server = "planboard"
)

// IsAgent reports whether a screen should call an actor an agent. The admin token has that kind, since it has no
// account, but it is in a person's hands.
func IsAgent(name string, kind wire.ActorKind) bool { return kind == wire.Agent && name != Admin }

// Fold returns a name as it is compared: without regard to case, to how its letters are encoded, or to what cannot be seen.
func Fold(name string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, name)
	folded := norm.NFKC.String(cases.Fold().String(norm.NFKC.String(visible)))
	return strings.Join(strings.Fields(folded), " ")
}

// Index finds names by what people type for them. Its answers are places in the list that it was made from.
type Index struct {
	exact, folded, joined, first map[string][]int
	sorted                       []string // the keys of joined
}

// NewIndex returns an Index of some names. One that is listed twice counts once.
func NewIndex(names []string) Index {
	x := Index{exact: map[string][]int{}, folded: map[string][]int{}, joined: map[string][]int{}, first: map[string][]int{}}
	for i, name := range names {
		folded := Fold(name)
		if folded == "" || x.exact[name] != nil {
			continue
		}
		joined := strings.ReplaceAll(folded, " ", "")
		first, _, _ := strings.Cut(folded, " ")
		x.exact[name] = []int{i}
		x.folded[folded] = append(x.folded[folded], i)
		x.joined[joined] = append(x.joined[joined], i)
		x.first[first] = append(x.first[first], i)
	}
	x.sorted = slices.Sorted(maps.Keys(x.joined))
	return x
}

// Begins reports whether what was typed is the start of some name.
func (x Index) Begins(typed string) bool {
	start := strings.ReplaceAll(Fold(typed), " ", "")
	i, _ := slices.BinarySearch(x.sorted, start)
	return i < len(x.sorted) && strings.HasPrefix(x.sorted[i], start)
}

// Whole returns the names that were typed in full: exactly, or else in any case, or else without their spaces.
func (x Index) Whole(typed string) []int {
	folded := Fold(typed)
	for _, found := range [][]int{x.exact[typed], x.folded[folded], x.joined[folded]} {
		if found != nil {
			return slices.Clone(found)
		}
	}
	return nil
}

// Match returns the names that were typed in full or, if there is none, those that have it as their first word.
func (x Index) Match(typed string) []int {
	if found := x.Whole(typed); found != nil {
		return found
	}
	return slices.Clone(x.first[Fold(typed)])
}
