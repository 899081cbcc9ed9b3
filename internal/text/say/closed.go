package say

import (
	"cmp"
	"fmt"

	"github.com/planboard-dev/planboard/wire"
)

// Closed says why a task is archived: "cancelled", "a duplicate of #3", or just "archived". original may be 0.
func Closed(as wire.ClosedAs, original int) string {
	switch {
	case as == wire.ClosedAsDuplicate && original > 0:
		return fmt.Sprint("a duplicate of #", original)
	case as == wire.ClosedAsDuplicate:
		return "a duplicate"
	case as == wire.ClosedAsCancelled:
		return "cancelled"
	}
	return "archived"
}

// Archived is Closed for a whole task.
func Archived(task wire.Task) string {
	if task.DuplicateOf == nil {
		return Closed(task.ClosedAs, 0)
	}
	return Closed(task.ClosedAs, task.DuplicateOf.Number)
}

// SimilarStanding says where a likely duplicate stands: that it is closed, done or archived, or else its column.
func SimilarStanding(task wire.SimilarTask) string {
	switch {
	case task.State == wire.StateDone:
		return "already done"
	case task.ClosedAs != "":
		return "closed as " + Closed(task.ClosedAs, 0)
	case task.Archived:
		return "archived"
	}
	return task.Status
}

// Source names where a task came from.
func Source(task wire.Task) string {
	if task.Origin == nil {
		return "the team"
	}
	return cmp.Or(task.Origin.Intake, task.Origin.Key, "outside")
}
