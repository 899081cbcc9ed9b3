package runner

import (
	"fmt"

	"github.com/planboard-dev/planboard/internal/runner/git"
	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/wire"
)

// wholeCheckBytes is the server's limit on the output of each check of a whole.
const wholeCheckBytes = 8 << 10

// combine merges all of a feature's cards with the base, and runs their checks on that. It starts no worker. A conflict
// or a failed check is what it was to find out, so either completes it.
func (r *run) combine() ending {
	order := r.Context.Whole
	checks := len(order.Checks) > 0 && r.AllowChecks
	whole, err := r.site.OpenWhole(r.working, r.request(), order.Cards, checks)
	if err != nil {
		return r.notStarted(err)
	}
	r.workspace = &whole.Workspace
	end := ending{outcome: wire.Completed, changes: whole.Merged, whole: wire.WholeReport{Conflict: whole.Conflict}}
	if conflict := whole.Conflict; conflict != nil {
		r.note("The work of #%d conflicts in %s.", conflict.Card, git.List(conflict.Files))
		return end
	}
	end.verdict.Summary = fmt.Sprintf("Merged %d cards of its feature into %s at %.12s, and pushed nothing.", len(order.Cards), whole.Base, whole.Merged.BaseCommit)
	r.note("%s", end.verdict.Summary)
	defer r.storeContents(whole.Merged.Contents)()
	if !checks {
		return end
	}
	if r.Setup != "" {
		if err := r.setUp(); err != nil {
			return r.notStarted(err)
		}
	}
	for _, command := range order.Checks {
		r.note("Running the check: %s", command)
		exit, last, err := r.shell(command, r.environment(), wholeCheckBytes)
		switch {
		case r.working.Err() != nil:
			return r.whyStopped()
		case err != nil:
			return r.notStarted(err)
		}
		r.note("The check %v.", exit)
		end.whole.Checks = append(end.whole.Checks, wire.CheckResult{Command: command, Passed: exit == process.Exit{}, Output: last})
	}
	return end
}
