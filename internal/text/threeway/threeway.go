// Package threeway merges two changes that started from the same base. "Ours" is what the board has now, and "theirs"
// is what a form, a document or a file brings. When both changed the same thing, ours stays and the clash is returned.
package threeway

import "slices"

// Clash is two changes that cannot both be kept.
type Clash[T any] struct {
	Ours, Theirs T
	// Overruled is the merge if a person sides with theirs. A text keeps those of our changes that did not clash.
	Overruled T
}

// Value merges a value that has no parts.
func Value[T comparable](base, ours, theirs T) (T, *Clash[T]) {
	return ValueFunc(base, ours, theirs, func(a, b T) bool { return a == b })
}

// ValueFunc is Value for a type that == does not compare, such as a pointer to a date.
func ValueFunc[T any](base, ours, theirs T, equal func(a, b T) bool) (T, *Clash[T]) {
	switch {
	case equal(theirs, base), equal(theirs, ours):
		return ours, nil
	case equal(ours, base):
		return theirs, nil
	}
	return ours, &Clash[T]{Ours: ours, Theirs: theirs, Overruled: theirs}
}

// Set takes from ours what they removed, and appends what they added. Sets cannot clash.
func Set[T comparable](base, ours, theirs []T) []T {
	inBase, inTheirs, inMerged := setOf(base), setOf(theirs), setOf(ours)
	merged := slices.DeleteFunc(slices.Clone(ours), func(item T) bool { return inBase[item] && !inTheirs[item] })
	for _, item := range theirs {
		if !inBase[item] && !inMerged[item] {
			merged = append(merged, item)
			inMerged[item] = true
		}
	}
	return merged
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
