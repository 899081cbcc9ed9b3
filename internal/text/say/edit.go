package say

import (
	"cmp"

	"github.com/planboard-dev/planboard/wire"
)

var fieldNames = map[string]string{"status": "column", "column_id": "column", "deps": "dependencies", "parent_id": "parent", "milestone_id": "milestone", "due": "due date"}

// Field is what people call one of a task's fields.
func Field(name string) string { return cmp.Or(fieldNames[name], name) }

// Kept says why a field keeps its value.
func Kept(why wire.Kept) string {
	switch why {
	case wire.KeptClash:
		return "it was changed on the board too"
	case wire.KeptStarted:
		return "the card has started or is archived"
	}
	return "a file may not change it"
}

// FromDifference drops the start that two texts share, but for its last few characters, and marks the cut.
func FromDifference(a, b string, keptChars int) (string, string) {
	x, y, shared := []rune(a), []rune(b), 0
	for shared < min(len(x), len(y)) && x[shared] == y[shared] {
		shared++
	}
	if shared <= keptChars {
		return a, b
	}
	return "…" + string(x[shared-keptChars:]), "…" + string(y[shared-keptChars:])
}
