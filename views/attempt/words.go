package attempt

import (
	"fmt"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/wire"
)

// outcomeWords names each outcome, and says it as a deed of the run's agent.
var outcomeWords = map[wire.Outcome]struct{ name, deed string }{
	wire.Completed:   {"Completed", "completed attempt %d"},
	wire.Failed:      {"Failed", "failed attempt %d"},
	wire.SpawnFailed: {"Could not start", "could not start attempt %d"},
	wire.Crashed:     {"Crashed", "crashed in attempt %d"},
	wire.TimedOut:    {"Timed out", "ran out of time in attempt %d"},
	wire.Expired:     {"Went silent", "went silent in attempt %d"},
	wire.Conflict:    {"Conflict", "met a conflict in attempt %d"},
	wire.CheckFailed: {"Check failed", "failed the check in attempt %d"},
	wire.RateLimited: {"Rate limited", "was rate limited in attempt %d"},
	wire.Blocked:     {"Needs a person", "asked for a person in attempt %d"},
	wire.Cancelled:   {"Cancelled", "had attempt %d cancelled"},
}

// Deed says how an attempt ended, as something that its agent did. It is "" for an outcome that it does not know.
func Deed(outcome wire.Outcome, number int) string {
	words, known := outcomeWords[outcome]
	if !known {
		return ""
	}
	return fmt.Sprintf(words.deed, number)
}

func outcomeOf(run wire.Run) (code, name string) {
	switch {
	case run.Outcome == nil:
		return "running", "Running"
	case run.PullNumber() > 0 && *run.Outcome == wire.Completed:
		return "completed", "Merged"
	case run.PullNumber() > 0 && *run.Outcome == wire.Blocked:
		return "blocked", "Closed"
	case run.Kind == wire.RunUpdate && *run.Outcome == wire.Blocked:
		return "conflict", "Conflict below"
	case waited(run):
		return "waiting", "Waiting to land"
	case *run.Outcome == wire.Completed && run.NothingChanged():
		return "unchanged", "Nothing changed"
	case run.GaveUp:
		return string(*run.Outcome), outcomeWords[*run.Outcome].name + ", gave up"
	default:
		return string(*run.Outcome), outcomeWords[*run.Outcome].name
	}
}

// waited reports whether a run is a landing that had to wait.
func waited(run wire.Run) bool {
	return run.Outcome != nil && wire.WaitedToLand(run.Kind, *run.Outcome)
}

func tokensOf(usage wire.Usage) string {
	if usage.InputTokens == 0 && usage.OutputTokens == 0 {
		return "None reported"
	}
	words := kit.Thousands(usage.InputTokens) + " in"
	if usage.CachedTokens > 0 {
		words += " (" + kit.Thousands(usage.CachedTokens) + " cached)"
	}
	words += ", " + kit.Thousands(usage.OutputTokens) + " out"
	return kit.Capital(say.AtLeast(words, usage.Incomplete))
}
