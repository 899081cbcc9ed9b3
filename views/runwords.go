package views

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// span says a length of time in its two largest units, as static/js/times.js does.
func span(d time.Duration) string {
	switch s := max(0, int(d.Seconds())); {
	case s < 60:
		return fmt.Sprintf("%ds", s)
	case s < 3600:
		return fmt.Sprintf("%dm %02ds", s/60, s%60)
	default:
		return fmt.Sprintf("%dh %02dm", s/3600, s/60%60)
	}
}

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func isBackingOff(task wire.Task) bool {
	return task.State == wire.StateReady && task.Retry.At != nil && task.Retry.At.After(time.Now())
}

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

func outcomeOf(run wire.Run) (code, name string) {
	switch {
	case run.Outcome == nil:
		return "running", "Running"
	case run.GaveUp:
		return string(*run.Outcome), outcomeWords[*run.Outcome].name + ", gave up"
	default:
		return string(*run.Outcome), outcomeWords[*run.Outcome].name
	}
}

// thousands writes a count, which is never negative, with commas.
func thousands(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func costOf(usage wire.Usage) string {
	if usage.CostUSD == nil {
		return "Unknown"
	}
	return capital(say.Dollars(*usage.CostUSD))
}

func tokensOf(usage wire.Usage) string {
	if usage.InputTokens == 0 && usage.OutputTokens == 0 {
		return "None reported"
	}
	return thousands(usage.InputTokens) + " in, " + thousands(usage.OutputTokens) + " out"
}

func fileSize(n int) string {
	switch {
	case n < 1<<10:
		return say.Count(n, "byte")
	case n < 1<<20:
		return fmt.Sprintf("%.1f kB", float64(n)/(1<<10))
	default:
		return fmt.Sprintf("%.1f MB", float64(n)/(1<<20))
	}
}

// Indented returns a JSON object for reading, or "" if it is empty. It never parses numbers, so that big
// ones keep their digits.
func Indented(object json.RawMessage) string {
	if string(object) == "{}" {
		return ""
	}
	var out bytes.Buffer
	// Deep nesting could otherwise grow past what a form may carry.
	if len(object) > 8<<10 || json.Indent(&out, object, "", "  ") != nil {
		return string(object)
	}
	return out.String()
}
