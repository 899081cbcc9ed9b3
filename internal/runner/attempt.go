package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/preset"
	"github.com/planboard-dev/planboard/internal/runner/process"
	"github.com/planboard-dev/planboard/internal/runner/workspace"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const (
	exitRateLimited = 75 // EX_TEMPFAIL
	summaryBytes    = 2 << 10
	checkBytes      = 32 << 10
)

// ending is what came of an attempt.
type ending struct {
	outcome wire.Outcome
	reason  string // unless it completed
	verdict wire.Verdict
	changes workspace.Changes
	check   wire.CheckResult
	link    string // opens a pull request
	refused bool   // by the preset's provider, as any card would be
	// sameChange and squashed are as in wire.Completion.
	sameChange, squashed bool
	whole                wire.WholeReport
	// refusedHosts are those that the sandbox did not let it reach.
	refusedHosts []string
}

// attempt runs the worker and then the check, and decides the outcome.
func (r *run) attempt() (end ending) {
	err := r.prepare()
	var worker result
	if err == nil && !r.asPushed() {
		worker, err = r.runWorker()
	}
	switch {
	case err != nil:
		return r.notStarted(err)
	case r.asPushed() && r.workspace.Branch != nil && !r.workspace.Branch.AsPushed:
		end = ending{outcome: wire.Completed, verdict: wire.Verdict{Summary: "The branch was no longer on the remote, so this is the card's own work again."}}
	case r.asPushed():
		end = ending{outcome: wire.Completed, verdict: wire.Verdict{Summary: "This is the branch as it was pushed. No agent has worked on it since."}}
	default:
		end = r.afterWorker(worker)
	}

	if r.Task.Planning { // its files are thrown away, so there is nothing to record, check or push
		return end
	}
	// Before the check, so that what it leaves behind is not taken for the work.
	pushable := r.recordChanges(&end)
	branch := r.workspace.Branch
	if r.Hooks && branch != nil && end.outcome == wire.Completed && len(end.changes.Files) > 0 && !r.asPushed() {
		r.runHooks(&end)
		pushable = r.recordChanges(&end)
	}
	r.noteChanges(end.changes)
	awaitContents := r.storeContents(end.changes.Contents)
	defer awaitContents()
	if end.outcome == wire.Completed && r.Task.Check != "" {
		r.runCheck(&end)
	}
	if branch != nil && pushable {
		r.deliver(&end)
	}
	return end
}

func (r *run) afterWorker(worker result) ending {
	if exit := worker.exit; exit.Stopped || exit.Signal != "" && r.working.Err() != nil { // a service manager may signal every process at once
		end := r.whyStopped()
		r.note("The worker was stopped: %s.", end.reason)
		return end
	}
	return r.judge(worker)
}

func (r *run) whyStopped() ending {
	switch cause := context.Cause(r.working); {
	case errors.Is(cause, errTimedOut):
		return ending{outcome: wire.TimedOut, reason: fmt.Sprintf("it ran past its limit of %d s", r.Run.MaxRuntimeS)}
	case errors.Is(cause, errEnded), errors.Is(cause, errLapsed):
		return ending{outcome: wire.Cancelled, reason: cause.Error()}
	}
	return ending{outcome: wire.Cancelled, reason: "its runner was stopped"}
}

// judge takes the worker at its word if it gave one, and otherwise goes by how it exited.
func (r *run) judge(worker result) ending {
	exit, trouble := worker.exit, worker.trouble
	if trouble != nil {
		first, _, _ := strings.Cut(trouble.reason, "\n")
		r.note("%s", first)
	}
	if trouble != nil && trouble.outcome == wire.Blocked { // whatever it said before, it then wanted to do more
		return *trouble
	}
	latest, err := r.client.Run(r.reporting, r.Run.ID)
	if err != nil {
		return ending{outcome: wire.Cancelled, reason: fmt.Sprintf("the worker's verdict could not be read: %v", err)}
	}
	if exit != (process.Exit{}) {
		r.note("The worker %v.", exit)
	}
	if verdict := latest.Verdict; verdict != nil {
		end := ending{outcome: verdict.Outcome, reason: verdict.Error, verdict: *verdict}
		if end.outcome == wire.Completed {
			end.verdict.Summary = cmp.Or(verdict.Summary, r.steps.LastMessage(), r.lastOutput.String())
		}
		return end
	}
	if trouble != nil {
		return *trouble
	}
	last := r.lastOutput.String()
	end := ending{outcome: wire.Failed, reason: strings.TrimSpace(fmt.Sprintf("the worker %v\n\n%s", exit, last))}
	var failure preset.Failure
	if r.transcript != nil {
		failure = r.transcript.Failure()
	}
	switch {
	case failure.Advice != "":
		end.outcome, end.refused, end.reason = wire.Cancelled, true, fmt.Sprintf("%s could not begin: %s %s", r.Preset, failure.Text, failure.Advice)
	case failure.Refused: // the card is not to blame
		end.outcome, end.refused, end.reason = wire.Cancelled, true, fmt.Sprintf("%s was refused by its provider: %s", r.Preset, failure.Text)
	case exit.Signal != "":
		end.outcome = wire.Crashed
	case exit.Code == exitRateLimited:
		end.outcome = wire.RateLimited
	case failure.Text != "":
		end.reason = fmt.Sprintf("%s stopped with an error: %s", r.Preset, failure.Text)
	case exit.Code == 0 && r.Run.Kind == wire.RunAnswer && r.steps.LastMessage() == "":
		end.reason = r.workerName() + " ended its turn without saying anything"
	case exit.Code == 0 && r.Run.Kind == wire.RunAnswer:
		end = ending{outcome: wire.Completed, verdict: wire.Verdict{Summary: r.steps.LastMessage()}}
	case exit.Code == 0 && r.Run.Kind == wire.RunReview:
		end.reason = "the worker exited with no verdict; a review must complete its run, with any findings"
	case exit.Code == 0 && r.preset != nil && r.preset.ACP:
		end.reason = strings.TrimSpace(r.workerName() + " ended its turn with no verdict, and gave none when asked\n\n" + say.Cut(r.steps.LastMessage(), summaryBytes))
	case exit.Code == 0 && r.preset != nil:
		end.reason = r.Preset + " exited without completing, failing or blocking its card; its log shows what it did"
	case exit.Code == 0:
		end = ending{outcome: wire.Completed, verdict: wire.Verdict{Summary: cmp.Or(last, "The command exited with status 0, and printed nothing.")}}
	}
	return end
}

func (r *run) runCheck(end *ending) {
	if !r.AllowChecks {
		r.note("The check was not run, since this runner was started without --allow-checks. The card goes to review as unverified.")
		return
	}
	if branch := r.workspace.Branch; branch != nil {
		if err := branch.ReadyForCheck(); err != nil {
			r.spoil(end, "the worktree could not be readied for the check: %v", err)
			return
		}
	}
	r.note("Running the check: %s", r.Task.Check)
	exit, last, err := r.shell(r.Task.Check, r.environment(), checkBytes)
	end.check = wire.CheckResult{Command: r.Task.Check, Passed: err == nil && exit == process.Exit{}, Output: last}
	switch {
	case end.check.Passed:
		r.note("The check passed.")
		return
	case err != nil:
		end.outcome, end.reason = wire.CheckFailed, fmt.Sprintf("the check did not start: %v", err)
	case exit.Stopped:
		stopped := r.whyStopped()
		end.outcome, end.reason = stopped.outcome, "the check was stopped: "+stopped.reason
	default:
		end.outcome, end.reason = wire.CheckFailed, fmt.Sprintf("the check %v", exit)
	}
	r.note("Not passed: %s.", end.reason)
}
