package gitea

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

// Merge leaves the rules to Gitea, which holds even an administrator to them unless force_merge is sent.
func (r *Repository) Merge(ctx context.Context, wanted forge.Pull, method forge.Method) (forge.MergeResult, error) {
	r.merging.Lock()
	defer r.merging.Unlock()
	var current pull
	if err := r.api.Get(ctx, r.pullPath(wanted.Number), &current); err != nil {
		return forge.MergeResult{}, err
	}
	if result, settled := current.Common().Settled(wanted.Commit); settled {
		return result, nil
	}
	in := map[string]string{"Do": string(method), "head_commit_id": wanted.Commit}
	refusal := r.api.Send(ctx, http.MethodPost, r.pullPath(wanted.Number)+"/merge", in, nil)
	if refusal == nil {
		return forge.MergeResult{Outcome: forge.MergeDone}, nil
	}
	if !slices.Contains([]int{http.StatusMethodNotAllowed, http.StatusConflict, http.StatusInternalServerError}, forge.StatusOf(refusal)) {
		return forge.MergeResult{}, refusal
	}
	if err := r.api.Get(ctx, r.pullPath(wanted.Number), &current); err != nil {
		return forge.MergeResult{}, err
	}
	if result, settled := current.Common().Settled(wanted.Commit); settled {
		return result, nil
	}
	return r.explain(ctx, current, refusal)
}

// waits has words of Gitea's refusals, and what each waits for.
var waits = []struct{ words, what string }{
	{"status checks", "the required checks on Gitea"},
	{"enough approvals", "an approving review on Gitea"},
	{"requested changes", "the reviewer who asked for changes on Gitea"},
	{"official review requests", "a review that was requested on Gitea"},
	{"not allowed to merge pr", "someone to merge it on Gitea, since the token's account may not"},
}

func (r *Repository) explain(ctx context.Context, current pull, refusal error) (forge.MergeResult, error) {
	words := strings.ToLower(refusal.Error())
	for _, wait := range waits {
		if strings.Contains(words, wait.words) {
			return forge.WaitFor(wait.what), nil
		}
	}
	switch {
	case strings.Contains(words, "out of date"):
		return forge.WaitBriefly("Gitea to catch up with a push"), nil
	case strings.Contains(words, "behind the base"):
		return forge.MergeResult{Outcome: forge.MergeBehind}, nil
	case strings.Contains(words, "try again later"):
		return r.checkingOrConflict(ctx, current)
	case forge.StatusOf(refusal) == http.StatusInternalServerError && current.baseMoved():
		// That is its answer to a squash which meets a conflict that it has not yet noticed.
		return r.checkingOrConflict(ctx, current)
	case forge.StatusOf(refusal) == http.StatusConflict && !strings.Contains(words, "pushrejected"):
		return forge.MergeResult{Outcome: forge.MergeConflict}, nil
	}
	return forge.MergeResult{}, refusal
}

// Unqueue has nothing to do, since Gitea has no merge queue.
func (r *Repository) Unqueue(context.Context, forge.Pull) error { return nil }
