package gitea

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/rest"
)

// Gitea's API says the same while it looks for conflicts, after a push to either branch, as when it has found one.
// So it is a conflict once that has lasted.
const (
	checkingTime = 10 * time.Second
	// longCheckingTime is for branches that changed no file in common. They rarely conflict, and a busy Gitea checks
	// every open pull request after each merge.
	longCheckingTime = 10 * time.Minute
)

func (p pull) baseMoved() bool { return p.MergeBase != p.Base.SHA }

func (r *Repository) checkingOrConflict(ctx context.Context, current pull) (forge.MergeResult, error) {
	checking := forge.WaitBriefly("Gitea to check it for conflicts")
	age := r.refusals.age(current)
	if !current.baseMoved() || age < checkingTime {
		return checking, nil
	}
	if age < longCheckingTime {
		if overlaps, err := r.overlapsBase(ctx, current); err != nil || !overlaps {
			return checking, err
		}
	}
	return forge.MergeResult{Outcome: forge.MergeConflict}, nil
}

// overlapsBase reports whether the base has changed a file that the pull request changes.
func (r *Repository) overlapsBase(ctx context.Context, current pull) (bool, error) {
	type file struct{ Filename string }
	ours, err := rest.List[file](ctx, r.api, r.pullPath(current.Number)+"/files?"+pageSize)
	if err != nil {
		return false, err
	}
	var theirs struct{ Commits []struct{ Files []file } }
	err = r.api.Get(ctx, fmt.Sprintf("%s/compare/%s...%s", r.path, current.MergeBase, current.Base.SHA), &theirs)
	if forge.CauseOf(err) == forge.NotFound {
		return true, nil // an older Gitea, or Forgejo, may compare only branches
	}
	for _, commit := range theirs.Commits {
		if slices.ContainsFunc(commit.Files, func(f file) bool { return slices.Contains(ours, f) }) {
			return true, nil
		}
	}
	return false, err
}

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
