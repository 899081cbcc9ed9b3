package gitea

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

// CheckingTime is how long Gitea is given to look for conflicts. Its API says the same while it looks, after any push
// to either branch, as when it has found one.
const CheckingTime = 10 * time.Second

// Merge leaves the rules to Gitea, which holds even an administrator to them unless force_merge is sent.
func (r *Repository) Merge(ctx context.Context, wanted forge.Pull, method forge.Method) (forge.MergeResult, error) {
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
	if status := forge.StatusOf(refusal); status != http.StatusMethodNotAllowed && status != http.StatusConflict {
		return forge.MergeResult{}, refusal
	}
	if err := r.api.Get(ctx, r.pullPath(wanted.Number), &current); err != nil {
		return forge.MergeResult{}, err
	}
	if result, settled := current.Common().Settled(wanted.Commit); settled {
		return result, nil
	}
	return r.explain(current, refusal)
}

// waits has words of Gitea's refusals, and what each waits for.
var waits = []struct{ words, what string }{
	{"status checks", "the required checks on Gitea"},
	{"enough approvals", "an approving review on Gitea"},
	{"requested changes", "the reviewer who asked for changes on Gitea"},
	{"official review requests", "a review that was requested on Gitea"},
	{"not allowed to merge pr", "someone to merge it on Gitea, since the token's account may not"},
	{"out of date", "Gitea to catch up with a push"},
}

func (r *Repository) explain(current pull, refusal error) (forge.MergeResult, error) {
	words := strings.ToLower(refusal.Error())
	for _, wait := range waits {
		if strings.Contains(words, wait.words) {
			return forge.WaitFor(wait.what), nil
		}
	}
	switch {
	case strings.Contains(words, "behind the base"):
		return forge.MergeResult{Outcome: forge.MergeBehind}, nil
	case strings.Contains(words, "try again later"):
		baseMoved := current.MergeBase != current.Base.SHA
		if baseMoved && r.refusals.age(current) >= CheckingTime {
			return forge.MergeResult{Outcome: forge.MergeConflict}, nil
		}
		return forge.WaitFor("Gitea to check it for conflicts"), nil
	case forge.StatusOf(refusal) == http.StatusConflict && !strings.Contains(words, "pushrejected"):
		return forge.MergeResult{Outcome: forge.MergeConflict}, nil
	}
	return forge.MergeResult{}, refusal
}

// Unqueue has nothing to do, since Gitea has no merge queue.
func (r *Repository) Unqueue(context.Context, forge.Pull) error { return nil }

// refusals remembers since when Gitea has said "try again later" about a head and a base.
type refusals struct {
	mu    sync.Mutex
	since map[[2]string]time.Time
}

func (r *refusals) age(p pull) time.Duration {
	const maxRemembered = 1000
	r.mu.Lock()
	defer r.mu.Unlock()
	commits := [2]string{p.Head.SHA, p.Base.SHA}
	if first, ok := r.since[commits]; ok {
		return time.Since(first)
	}
	if r.since == nil || len(r.since) >= maxRemembered {
		r.since = map[[2]string]time.Time{}
	}
	r.since[commits] = time.Now()
	return 0
}
