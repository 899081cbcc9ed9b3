package board

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// The limits on what is kept of a report on a whole.
const (
	maxConflictFiles    = 100
	maxWholeOutputBytes = 8 << 10
)

// WholeRecord is what a run of the kind whole keeps. It names no id, so it stays true in an export.
type WholeRecord struct {
	// Doc and Parent say whose it is: by name, and by number.
	Doc    string           `json:"doc"`
	Parent int              `json:"parent"`
	Order  wire.WholeOrder  `json:"order"`
	Report wire.WholeReport `json:"report"`
}

// JudgeWhole checks a runner's report on a whole against its order. It returns the report as it is kept, and how the run ends.
func JudgeWhole(order wire.WholeOrder, report wire.WholeReport, commit string) (wire.WholeReport, Ending, error) {
	if report.Conflict != nil {
		conflict, err := cleanConflict(order, *report.Conflict)
		return wire.WholeReport{Conflict: &conflict}, Ending{Outcome: wire.Conflict, Error: conflictWords(conflict)}, err
	}
	if commit == "" || slices.ContainsFunc(order.Cards, func(card wire.WholeCard) bool { return sameCommit(card.Commit, commit) }) {
		return report, Ending{}, fault.Invalid("commit", "invalid_value", "must name the merge, which is none of the cards' own commits; make one even if git could do without")
	}
	asOrdered := slices.EqualFunc(report.Checks, order.Checks, func(ran wire.CheckResult, command string) bool { return ran.Command == command })
	if len(report.Checks) > 0 && !asOrdered {
		return report, Ending{}, fault.Invalid("whole.checks", "invalid_value", "must have each check of the claim's context, in that order; or leave it out")
	}
	report.Checks = slices.Clone(report.Checks)
	var failed []string
	for i, check := range report.Checks {
		report.Checks[i].Output = input.Storable(EndOf(check.Output, maxWholeOutputBytes))
		if !check.Passed {
			failed = append(failed, check.Command)
		}
	}
	if len(failed) == 0 {
		return report, Ending{Outcome: wire.Completed}, nil
	}
	verb := "fails"
	if len(failed) > 1 {
		verb = "fail"
	}
	return report, Ending{Outcome: wire.CheckFailed, Error: fmt.Sprintf("%s %s on the merge", say.Some(failed, 3), verb)}, nil
}

func cleanConflict(order wire.WholeOrder, conflict wire.WholeConflict) (wire.WholeConflict, error) {
	conflict.With = slices.Compact(slices.Sorted(slices.Values(conflict.With)))
	for _, number := range append([]int{conflict.Card}, conflict.With...) {
		if !slices.ContainsFunc(order.Cards, func(card wire.WholeCard) bool { return card.Number == number }) {
			return conflict, fault.Invalid("whole.conflict", "invalid_value", "names %s, which is not in this whole; give numbers from the claim's context", Ref(number))
		}
	}
	files := []string{}
	for _, file := range conflict.Files[:min(len(conflict.Files), maxConflictFiles)] {
		files = append(files, say.Cut(input.Storable(file), MaxNoteChars))
	}
	if conflict.Files = files; len(files) == 0 {
		return conflict, fault.Invalid("whole.conflict.files", "required", "is required; list the files that conflict")
	}
	return conflict, nil
}

func conflictWords(conflict wire.WholeConflict) string {
	other := "the cards before it, taken together,"
	if conflict.Base {
		other = "the base branch"
	} else if len(conflict.With) > 0 {
		other = Refs(conflict.With)
	}
	return fmt.Sprintf("%s conflicts with %s in %s", Ref(conflict.Card), other, say.List(conflict.Files, 3))
}

// EndOf returns the last bytes of a program's output, which is where it tells of a failure.
func EndOf(output string, maxBytes int) string {
	if len(output) <= maxBytes {
		return output
	}
	return "…" + strings.ToValidUTF8(output[len(output)-maxBytes:], "")
}
