package board

import (
	"slices"

	"github.com/planboard-dev/planboard/internal/text/pathpattern"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// MaxPasses is how many claims may take a later task in place of one that overlaps running work.
	MaxPasses = 5
	// MaxChoices is how many tasks at the head of the queue a claim chooses among.
	MaxChoices = 10

	// These bound the time that a comparison takes.
	maxFootprintPatterns = 100
	maxFootprintFiles    = 300
)

// Footprint is what some work is likely to change: its paths, and the files that it has changed before.
type Footprint struct{ Patterns, Files []string }

// MayHaveFootprint reports whether anything can be known of what a task will change.
func MayHaveFootprint(task wire.Task) bool {
	return !task.Planning && (len(task.Paths) > 0 || task.Work != nil || task.Retry.Runs > 0)
}

// With returns a footprint that has another's too, as far as there is room.
func (f Footprint) With(more Footprint) Footprint {
	return Footprint{union(f.Patterns, more.Patterns, maxFootprintPatterns), union(f.Files, more.Files, maxFootprintFiles)}
}

func union(some, more []string, room int) []string {
	all := slices.Clone(some)
	for _, name := range more {
		if len(all) < room && !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return all
}

// Overlaps reports whether two pieces of work are likely to change the same file.
func (f Footprint) Overlaps(other Footprint) bool {
	return anyPair(f.Files, other.Files, func(a, b string) bool { return a == b }) ||
		anyPair(f.Patterns, other.Files, pathpattern.Covers) ||
		anyPair(other.Patterns, f.Files, pathpattern.Covers) ||
		anyPair(f.Patterns, other.Patterns, pathpattern.Overlap)
}

func anyPair(as, bs []string, holds func(a, b string) bool) bool {
	return slices.ContainsFunc(as, func(a string) bool {
		return slices.ContainsFunc(bs, func(b string) bool { return holds(a, b) })
	})
}

// Underway is the footprint of the running work in each workspace.
type Underway map[string]Footprint

// Choice is a task that a claim could take.
type Choice struct {
	wire.Task
	Footprint
	// Passes is how many claims have passed over it.
	Passes int
}

// MayPass reports whether a claim should look for another task than this one.
func (u Underway) MayPass(c Choice) bool {
	return c.Passes < MaxPasses && c.Overlaps(u[c.Workspace])
}

// Prefer returns the index of the task to take from the head of the queue. It is the first, if none of that priority is better.
func (u Underway) Prefer(queue []Choice) int {
	return max(0, slices.IndexFunc(queue, func(c Choice) bool { return c.Priority == queue[0].Priority && !u.MayPass(c) }))
}
