package runner

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/clone"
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
	measuredFrom, err := r.reviewedAgainst()
	if err != nil {
		return r.notStarted(err)
	}
	if r.landing, err = r.site.OpenLanding(r.working, r.request(), measuredFrom); err != nil {
		return r.notStarted(err)
	}
	landing := r.landing
	r.workspace = &landing.Workspace
	r.noteIdentity()

	var refusal error
	for range maxMerges {
		before := landing.BaseTip
		standing, err := landing.Merge(r.working)
		switch {
		case err != nil:
			return r.notLanded(err)
		case standing == workspace.NoChange:
			end := r.landed(ending{}, landing.BaseTip, "Nothing changed, so there was nothing to land.")
			end.changes.BaseCommit = landing.BaseTip
			return end
		case standing == workspace.Landed:
			return r.landed(ending{}, landing.BaseTip, fmt.Sprintf("The work is on %s, as of %.12s.", landing.Base, landing.BaseTip))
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
			return r.handOver(end)
		}
		if refusal = landing.Push(); refusal == nil {
			return r.landed(end, landing.Merged, fmt.Sprintf("Landed on %s as %.12s.", landing.Base, landing.Merged))
		}
	}
	return ending{outcome: wire.RateLimited, reason: fmt.Sprintf("%s moved each of the %d times that the merge was checked", landing.Base, maxMerges)}
}

// reviewedAgainst returns the commit from which the accepted work's diff was measured, or "".
func (r *run) reviewedAgainst() (commit string, _ error) {
	for past, err := range r.client.Runs(r.working, r.Task.ID) {
		if err != nil {
			return "", fmt.Errorf("read the card's runs: %w", err)
		}
		if past.Kind.MakesWork() && past.Commit == r.Task.Landing.Commit {
			commit = past.BaseCommit
		}
	}
	return commit, nil
}

// notLanded sends the work back to its agent if the work is at fault. Otherwise the landing is tried again.
func (r *run) notLanded(err error) ending {
	end := ending{outcome: wire.Conflict, reason: err.Error()}
	if _, isBroken := errors.AsType[*clone.Broken](err); isBroken {
		end.outcome = wire.CheckFailed
	} else if _, conflicts := errors.AsType[*workspace.Conflict](err); !conflicts {
		return r.notStarted(err)
	}
	r.note("Not landed: %v.", err)
	return end
}

// tryMerge runs the check on the merge. Its ending is completed if that may be pushed.
func (r *run) tryMerge() ending {
	if err := r.landing.Complete(r.working, r.Task.Check != "" || r.LandExec != ""); err != nil {
		return r.notLanded(err)
	}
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

// landed is the ending of a landing that git has confirmed. commit is the base's.
func (r *run) landed(end ending, commit, summary string) ending {
	landing := r.landing
	if reportTip(r.reporting, r.client, r.Task, landing.Commit, landing.BranchTip) {
		summary += fmt.Sprintf("\n\nThe branch has moved on to %.12s, which was not reviewed and has not landed.", landing.BranchTip)
	}
	end.outcome, end.reason, end.verdict.Summary = wire.Completed, "", summary
	end.changes, end.squashed = workspace.Changes{Branch: landing.Base, Commit: commit}, landing.Squashed(commit)
	r.note("%s", summary)
	return end
}

// deleteBranch comes after the report. Until then another lander may need the branch, to see that it has landed.
func (r *run) deleteBranch() {
	if err := r.landing.DeleteBranch(); err != nil {
		r.tell("keeps its branch %s: %v", r.Task.Landing.Branch, err)
	}
}

// handOver has the operator's command land the work, in place of the push.
func (r *run) handOver(end ending) ending {
	landing := r.landing
	if err := landing.ForOperator(r.working); err != nil {
		return r.notStarted(err)
	}
	r.note("Running the runner's --land-exec.")
	env := slices.Concat(operatorsEnvironment(), r.environment(), []string{
		"PLANBOARD_URL=" + r.URL,
		"PLANBOARD_BASE=" + landing.Base, "PLANBOARD_BRANCH=" + r.Task.Landing.Branch, "PLANBOARD_COMMIT=" + r.Task.Landing.Commit,
		"PLANBOARD_NUMBER=" + strconv.Itoa(r.Task.Number), "PLANBOARD_TITLE=" + r.Task.Title,
	})
	exit, last, err := r.execute(r.startAsOperator, process.Command{Script: r.LandExec, Env: env}, summaryBytes)
	end.reason = strings.TrimSpace(fmt.Sprintf("the runner's --land-exec %v\n\n%s", exit, last))
	switch {
	case err != nil:
		return r.notStarted(err)
	case exit.Stopped:
		return r.whyStopped()
	case exit == process.Exit{}:
		return r.confirm(end, last)
	case exit.Code == exitRejected:
		end.outcome = wire.CheckFailed
	case exit.Code == exitRateLimited:
		end.outcome = wire.RateLimited
	default:
		end.outcome = wire.Failed
	}
	return end
}

// confirm asks the remote whether --land-exec has done what it said. If it has only queued the merge, the landing waits.
func (r *run) confirm(end ending, output string) ending {
	landing := r.landing
	tip := landing.BranchTip // the command may delete the branch
	standing, err := landing.Merge(r.working)
	if landing.BranchTip = tip; err == nil && standing == workspace.Landed {
		summary := fmt.Sprintf("Landed on %s by the runner's --land-exec, as of %.12s.\n\n%s", landing.Base, landing.BaseTip, output)
		return r.landed(end, landing.BaseTip, strings.TrimSpace(summary))
	}
	end.outcome, end.reason = wire.RateLimited, fmt.Sprintf("the runner's --land-exec exited with status 0, but %s does not have the work yet", landing.Base)
	if err != nil {
		end.reason = fmt.Sprintf("the runner's --land-exec exited with status 0, but git cannot confirm that %s has the work: %v", landing.Base, err)
	}
	r.note("%s.", sentence(end.reason))
	return end
}
