package board

import (
	"fmt"
	"slices"
	"time"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxWholeFailures = 3
	// MaxWholeTries counts those that were cancelled too.
	MaxWholeTries = 20
	wholeBackoff  = 30 * time.Second
	numbersNamed  = 12
)

// A WholeTry is a run that had a WholePlan's key.
type WholeTry struct {
	RunID   string       `db:"id"`
	Agent   string       `db:"agent"`
	Outcome wire.Outcome `db:"outcome"` // "" while it is open
	Error   string       `db:"error"`
	EndedAt *time.Time   `db:"ended_at"`
	Checked bool         `db:"checked"`
}

// HasResult reports whether the run has found out what it was to.
func (t WholeTry) HasResult() bool {
	return t.Outcome == wire.Completed || t.Outcome == wire.CheckFailed || t.Outcome == wire.Conflict
}

// WholeStanding is how far a whole has got.
type WholeStanding struct {
	Status wire.WholeStatus
	Detail string
	// ResultID is the run that has its result, or "".
	ResultID string
	// Due means that a runner may take it, from NotBefore on. With NeedsChecks, that must be one that runs checks.
	Due, NeedsChecks bool
	NotBefore        time.Time
}

// Standing says how far the whole has got after some tries, which are newest first.
func (w WholePlan) Standing(tries []WholeTry) WholeStanding {
	if len(tries) > 0 && tries[0].Outcome == "" {
		return WholeStanding{Status: wire.WholeRunning, Detail: tries[0].Agent + " is merging the cards, and checking them together."}
	}
	next := w.nextTry(tries)
	if i := slices.IndexFunc(tries, WholeTry.HasResult); i >= 0 {
		return w.afterResult(tries[i], next)
	}
	return next
}

func (w WholePlan) afterResult(try WholeTry, next WholeStanding) WholeStanding {
	done := WholeStanding{Status: wire.WholeUnchecked, ResultID: try.RunID}
	switch {
	case try.Outcome == wire.Conflict:
		done.Status, done.Detail = wire.WholeConflicts, "The cards do not merge: "+try.Error+"."
	case try.Outcome == wire.CheckFailed:
		done.Status, done.Detail = wire.WholeCheckFailed, "The cards merge, but "+try.Error+"."
	case try.Checked:
		done.Status, done.Detail = wire.WholePassed, "The cards merge, and every check passes on the merge."
	case len(w.Order.Checks) == 0:
		done.Detail = "The cards merge. They have no check to run."
	default:
		done.Detail = "The cards merge. No check was run on the merge, which takes a runner with --allow-checks."
		done.Due, done.NeedsChecks, done.NotBefore = next.Due, true, next.NotBefore
	}
	return done
}

// nextTry is the standing of a whole that has no result.
func (w WholePlan) nextTry(tries []WholeTry) WholeStanding {
	none := func(format string, args ...any) WholeStanding {
		return WholeStanding{Status: wire.WholeNone, Detail: fmt.Sprintf(format, args...)}
	}
	spent := slices.DeleteFunc(slices.Clone(tries), func(try WholeTry) bool { return try.Outcome == wire.Cancelled })
	switch {
	case len(spent) >= maxWholeFailures || len(tries) >= MaxWholeTries:
		why := Ending{Error: tries[0].Error}.WhyUnfinished()
		return WholeStanding{Status: wire.WholeFailed, Detail: fmt.Sprintf("It was given up after %d tries. The last ended because %s.", len(tries), why)}
	case len(w.Moving) > 0:
		return WholeStanding{Status: wire.WholeWaiting, Detail: "The cards are merged and checked together once they are ready. That waits for " + Refs(w.Moving) + "."}
	case len(w.Order.Cards) < 2:
		return none("Fewer than two cards have work to merge, so there is nothing to combine.")
	case len(w.Reviewable) == 0:
		return none("No card waits for a verdict, so they are not merged for review.")
	case len(w.Order.Cards) > maxWholeCards || len(w.Order.Checks) > maxWholeChecks:
		return none("It is too large to merge for review: the limits are %d cards and %d different checks.", maxWholeCards, maxWholeChecks)
	}
	due := WholeStanding{Status: wire.WholeDue, Due: true, NeedsChecks: w.Verified, Detail: "It waits for a runner that has the repository " + w.Repo}
	if w.Verified {
		due.Detail += ", and --allow-checks"
	}
	due.Detail += "."
	if len(spent) > 0 && !spent[0].HasResult() && spent[0].EndedAt != nil {
		due.NotBefore = spent[0].EndedAt.Add(time.Duration(len(spent)) * wholeBackoff)
		due.Detail += " The last try ended because " + Ending{Error: spent[0].Error}.WhyUnfinished() + "."
	}
	return due
}

// Refs names some tasks in a sentence.
func Refs(numbers []int) string {
	refs := make([]string, len(numbers))
	for i, number := range numbers {
		refs[i] = Ref(number)
	}
	return say.List(refs, numbersNamed)
}
