package say

import (
	"fmt"

	"github.com/planboard-dev/planboard/wire"
)

// OnLines counts the comments on lines of some work.
func OnLines(n int) string {
	if n == 1 {
		return "1 comment on a line"
	}
	return fmt.Sprintf("%d comments on lines", n)
}

// ThreadDeed says what the actor of a thread's event did. It is "" for any other kind of event.
func ThreadDeed(kind wire.EventType, facts wire.ThreadEvent) string {
	thread := "the thread on " + Quote(fmt.Sprintf("%s:%d", facts.Path, facts.Line))
	switch kind {
	case wire.ThreadsStarted:
		if facts.Finding {
			return "left " + Count(facts.Count, "finding")
		}
		return "left " + OnLines(facts.Count)
	case wire.ThreadsWithdrawn:
		return "took back " + OnLines(facts.Count)
	case wire.ThreadReplied:
		return "replied in " + thread
	case wire.ThreadResolved:
		return "resolved " + thread
	case wire.ThreadReopened:
		return "reopened " + thread
	}
	return ""
}
