// Package priority has the names that people use for a card's priority, which is stored as a whole number.
package priority

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
)

// Urgent is the highest priority that has a name.
const Urgent = 5

// names are those of 0 to Urgent.
var names = [Urgent + 1]string{"None", "Lowest", "Low", "Medium", "High", "Urgent"}

// Named lists the priorities that have a name, highest first.
var Named = []int{5, 4, 3, 2, 1, 0}

// Name returns a priority's name. One that has none is called by its number, as in "Priority 9".
func Name(n int) string {
	if !slices.Contains(Named, n) {
		return "Priority " + strconv.Itoa(n)
	}
	return names[n]
}

// Words lists the names as they are typed, highest first.
func Words() (words []string) {
	for _, n := range Named {
		words = append(words, strings.ToLower(names[n]))
	}
	return words
}

// Read takes a name in any letter case, or a whole number. Nothing is 0.
func Read(field, text string) (int, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return 0, nil
	}
	if n := slices.IndexFunc(names[:], func(name string) bool { return strings.EqualFold(name, text) }); n >= 0 {
		return n, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		return 0, fault.Invalid(field, "invalid_value", "must be %s, or a whole number", strings.Join(Words(), ", "))
	}
	return n, nil
}
