package runner

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/internal/runner/workspace"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// maxMerges bounds how often one landing starts again because the base moved under it.
	maxMerges = 5
	// exitRejected is how --land-exec sends the work back to its agent.
	exitRejected = 65 // EX_DATAERR
)

// land merges the accepted commit into the newest base, checks the result, and pushes it.
func (r *run) land() ending {
	if r.Task.Check != "" && !r.AllowChecks {
		return ending{outcome: wire.Blocked, reason: "its check must pass before it lands; start " + r.Agent + " with --allow-checks, and unblock the card"}
	}
	landing, err := r.site.OpenLanding(r.working, r.request())
	if err != nil {
		return r.notStarted(err)
	}
	r.workspace = &landing.Workspace
	r.noteIdentity()

	var refusal error
	for range maxMerges {
		before := landing.BaseTip
		landed, err := landing.Merge(r.working)
		if conflict, ok := errors.AsType[*workspace.Conflict](err); ok {
			r.note("Not landed: %v.", conflict)
			return ending{outcome: wire.Conflict, reason: conflict.Error()}
		}
		switch {
		case err != nil:
			return r.notStarted(err)
		case landed:
			return r.landed(ending{}, landing, landing.BaseTip, "The work is on %s, as of %.12s.")
		case refusal != nil && landing.BaseTip == before:
			r.note("%v", refusal)
			return ending{outcome: wire.Failed, reason: fmt.Sprintf("the push to %s failed: %v", landing.Base, refusal)}
		case refusal != nil:
			r.note("Someone else pushed to %s meanwhile.", landing.Base)
			if !r.tellPushing(false) {
				return r.whyStopped()
			}
		}
		r.note("Merged %.12s into %s at %.12s.", r.Task.Landing.Commit, landing.Base, landing.BaseTip)
		end := r.tryMerge()
		if end.outcome != wire.Completed {
			return end
		}
		// Someone may have withdrawn the approval since the runner last asked. From here on, nobody can.
		if !r.tellPushing(true) {
			return r.whyStopped()
		}
		if r.LandExec != "" {
			return r.handOver(end, landing)
		}
		if refusal = landing.Push(); refusal == nil {
			return r.landed(end, landing, landing.Merged, "Landed on %s as %.12s.")
		}
	}
	return ending{outcome: wire.RateLimited, reason: fmt.Sprintf("%s moved each of the %d times that the merge was checked", landing.Base, maxMerges)}
}

// tryMerge runs the check on the merge. Its ending is completed if that may be pushed.
func (r *run) tryMerge() ending {
	end := ending{outcome: wire.Completed}
	if r.Task.Check != "" {
		if r.Setup != "" {
			if err := r.setUp(); err != nil {
				return r.notStarted(err)
			}
		}
		r.runCheck(&end)
	}
	return end
}

// tellPushing tells the board whether a push is under way, and reports whether the landing may go on.
func (r *run) tellPushing(underWay bool) bool {
	_, err := r.client.Heartbeat(r.working, r.Run.ID, wire.Heartbeat{Pushing: wire.Set(underWay)})
	if isRefusal(err) {
		r.stopWork(errEnded)
	}
	return err == nil && r.working.Err() == nil
}

func (r *run) landed(end ending, landing *workspace.Landing, commit, format string) ending {
	end.outcome, end.verdict.Summary = wire.Completed, fmt.Sprintf(format, landing.Base, commit)
	end.changes = workspace.Changes{Branch: landing.Base, Commit: commit}
	r.note("%s", end.verdict.Summary)
	return end
}

// handOver has the operator's command land the work, in place of the push.
func (r *run) handOver(end ending, landing *workspace.Landing) ending {
	r.note("Running the runner's --land-exec.")
	exit, last, err := r.shell(r.LandExec, slices.Concat(operatorsEnvironment(), r.environment(), []string{
		"PLANBOARD_BASE=" + landing.Base, "PLANBOARD_BRANCH=" + r.Task.Landing.Branch, "PLANBOARD_COMMIT=" + r.Task.Landing.Commit,
		"PLANBOARD_NUMBER=" + strconv.Itoa(r.Task.Number), "PLANBOARD_TITLE=" + r.Task.Title,
	}), summaryBytes)
	end.reason = strings.TrimSpace(fmt.Sprintf("the runner's --land-exec %v\n\n%s", exit, last))
	switch {
	case err != nil:
		return r.notStarted(err)
	case exit.Stopped:
		return r.whyStopped()
	case exit == process.Exit{}:
		end.verdict.Summary = strings.TrimSpace("Landed on " + landing.Base + " by the runner's --land-exec.\n\n" + last)
		end.changes.Branch, end.reason = landing.Base, ""
	case exit.Code == exitRejected:
		end.outcome = wire.CheckFailed
	case exit.Code == exitRateLimited:
		end.outcome = wire.RateLimited
	default:
		end.outcome = wire.Failed
	}
	return end
}
