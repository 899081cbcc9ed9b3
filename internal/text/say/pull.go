package say

import (
	"fmt"

	"github.com/planboard-dev/planboard/wire"
)

// Pull says how a pull request stands, such as "open, 1 of 3 checks failed".
func Pull(pull wire.PullRequest) string {
	switch {
	case pull.State == wire.PullClosed:
		return "closed without merging"
	case pull.State != wire.PullOpen:
		return string(pull.State)
	case pull.Draft:
		return "draft, " + Checks(pull)
	}
	return "open, " + Checks(pull)
}

// Checks sums up a pull request's checks.
func Checks(pull wire.PullRequest) string {
	alike := 0
	for _, check := range pull.CheckList {
		if check.State == pull.Checks {
			alike++
		}
	}
	switch all := len(pull.CheckList); {
	case all == 0:
		return "no checks yet"
	case alike == all:
		return fmt.Sprint(Count(all, "check"), " ", pull.Checks)
	default:
		return fmt.Sprintf("%d of %d checks %s", alike, all, pull.Checks)
	}
}
