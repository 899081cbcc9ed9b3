package say

import (
	"fmt"

	"github.com/planboard-dev/planboard/wire"
)

// Milestone says how far a milestone is, or was when it was closed. heir names the one that its unfinished cards went to, if any.
func Milestone(m wire.Milestone, heir string) string {
	done := fmt.Sprintf("%d of %d done", m.Done, m.Total)
	switch {
	case m.Total == 0:
		return "no cards"
	case m.Carried == 0:
		return done
	case m.CarriedTo == nil:
		return fmt.Sprintf("%s, %d left with no milestone", done, m.Carried)
	case heir == "":
		heir = "a milestone that has since been deleted"
	}
	return fmt.Sprintf("%s, %d carried over to %s", done, m.Carried, heir)
}

// BurnUp says how a milestone's scope has changed since it began.
func BurnUp(b wire.BurnUp) string {
	if b.Added+b.Removed == 0 {
		return Count(b.Planned, "card") + " planned, and none added or removed since"
	}
	return fmt.Sprintf("%s planned, then %d added and %d removed", Count(b.Planned, "card"), b.Added, b.Removed)
}
