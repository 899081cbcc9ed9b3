package gitlab

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

const checking = "GitLab to check whether it can be merged"

// waits says what each detailed_merge_status waits for.
var waits = map[string]string{
	"unchecked":                  checking,
	"checking":                   checking,
	"preparing":                  checking,
	"approvals_syncing":          checking,
	"not_open":                   "GitLab to finish merging it",
	"ci_must_pass":               "the required checks on GitLab",
	"ci_still_running":           "the required checks on GitLab",
	"status_checks_must_pass":    "the external status checks on GitLab",
	"not_approved":               "an approving review on GitLab",
	"requested_changes":          "the reviewer who asked for changes on GitLab",
	"discussions_not_resolved":   "its threads to be resolved on GitLab",
	"merge_request_blocked":      "another merge request on GitLab",
	"merge_time":                 "the time that is set for it on GitLab",
	"security_policy_violations": "the security policies on GitLab",
}

func (r *Repository) Merge(ctx context.Context, wanted forge.Pull, method forge.Method) (forge.MergeResult, error) {
	current, err := r.pull(ctx, wanted.Number)
	if err != nil {
		return forge.MergeResult{}, err
	}
	if result, settled := current.Common().Settled(wanted.Commit); settled {
		return result, nil
	}
	trains, aboard, err := r.train(ctx, wanted.Number)
	if err != nil {
		return forge.MergeResult{}, err
	}
	if aboard {
		return forge.MergeResult{Outcome: forge.MergeQueued}, nil
	}
	if result, stopped := current.obstacle(); stopped {
		return result, nil
	}
	in := map[string]any{"sha": wanted.Commit, "squash": method == forge.Squash}
	if trains { // a plain merge would jump the train
		return outcome(forge.MergeQueued, r.api.Send(ctx, http.MethodPost, r.trainPath(wanted.Number), in, nil))
	}
	var merged pull
	err = r.api.Send(ctx, http.MethodPut, r.pullPath(wanted.Number)+"/merge", in, &merged)
	if err == nil && merged.State != "merged" {
		return forge.WaitFor(waits["not_open"]), nil
	}
	return outcome(forge.MergeDone, err)
}

func (p pull) obstacle() (result forge.MergeResult, stopped bool) {
	switch {
	case p.MergeStatus == "conflict":
		return forge.MergeResult{Outcome: forge.MergeConflict}, true
	case p.MergeStatus == "need_rebase":
		return forge.MergeResult{Outcome: forge.MergeBehind}, true
	case strings.HasSuffix(p.Pipeline.Ref, "/train") && p.Pipeline.Status == "failed": // to board again would never end
		return forge.WaitFor("someone to put it back in the merge queue on GitLab (it was taken out: its train's pipeline failed)"), true
	case waits[p.MergeStatus] == checking:
		return forge.WaitBriefly(checking), true
	case p.MergeStatus != "mergeable":
		return forge.WaitFor(cmp.Or(waits[p.MergeStatus], fmt.Sprintf("the rule %.100q on GitLab", p.MergeStatus))), true
	case !p.Viewer.CanMerge: // GitLab would answer 401, as if the token were revoked
		return forge.WaitFor("someone to merge it on GitLab, since the token's account may not"), true
	}
	return forge.MergeResult{}, false
}

func outcome(ifAccepted forge.MergeOutcome, err error) (forge.MergeResult, error) {
	switch {
	case err == nil:
		return forge.MergeResult{Outcome: ifAccepted}, nil
	case forge.StatusOf(err) == http.StatusConflict && strings.Contains(err.Error(), "SHA"):
		return forge.MergeResult{Outcome: forge.MergeMoved}, nil
	case forge.CauseOf(err) == forge.Refused: // something has changed since it was read
		return forge.WaitFor(fmt.Sprintf("GitLab to accept the merge (%v)", err)), nil
	}
	return forge.MergeResult{}, err
}

// train reports whether the project uses merge trains, and whether the merge request is on one.
func (r *Repository) train(ctx context.Context, number int) (used, aboard bool, err error) {
	var settings project
	if err := r.api.Get(ctx, r.path, &settings); err != nil || !settings.Trains {
		return false, false, err
	}
	err = r.api.Get(ctx, r.trainPath(number), &struct{}{})
	if forge.CauseOf(err) == forge.NotFound {
		return true, false, nil
	}
	return true, err == nil, err
}

func (r *Repository) trainPath(number int) string {
	return fmt.Sprintf("%s/merge_trains/merge_requests/%d", r.path, number)
}

func (r *Repository) Unqueue(ctx context.Context, pull forge.Pull) error {
	if _, aboard, err := r.train(ctx, pull.Number); err != nil || !aboard {
		return err
	}
	err := r.api.Send(ctx, http.MethodPost, r.pullPath(pull.Number)+"/cancel_merge_when_pipeline_succeeds", nil, nil)
	if forge.StatusOf(err) == http.StatusNotAcceptable {
		return nil // it has left the train meanwhile
	}
	return err
}
