package board

import (
	"cmp"
	"time"

	"github.com/planboard-dev/planboard/internal/input"
)

const (
	// DefaultEscalateAfterS is how long something waits for its reviewer, in a plan that does not say.
	DefaultEscalateAfterS = 24 * 3600
	maxEscalateAfterS     = 30 * 24 * 3600
)

func cleanReviewer(name string) (string, error) { return input.CleanOptionalName("reviewer", name) }

// EscalateAfter is how long a review, a question or a request waits for its reviewer, before the plan's admins get it too.
func (p Policy) EscalateAfter() time.Duration {
	return time.Duration(cmp.Or(p.EscalateAfterS, DefaultEscalateAfterS)) * time.Second
}
